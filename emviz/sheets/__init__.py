"""Worksheets: EM written out as it is done by hand. One description of a sheet serves every format."""
