"""An explorer's state, with no toolkit round it."""

from types import SimpleNamespace

from reading import Frame

from emviz.explorer.feed import Feed
from emviz.explorer.opening import Opening
from emviz.explorer.state import State
from emviz.graphics.typesetter import Typesetter


class Session:
    def __init__(self, data=None, look=None, step=None, **opening):
        self.state = State(Opening.of(data, step=step, **opening, **(look or {})), Typesetter())
        self.feed = Feed(self.state)
        self.tools = self.feed.tools

    def at(self, point):
        return self.state.drawing.hit_test.area.at(*point)

    def stroke(self, tool, *points):
        """Press, move and release, at these values of the columns shown. Each event comes by itself."""
        if tool != self.tools.tool:
            self.tools.pick(tool)
        places = [self.at(point) for point in points]
        for kind, place in zip(
            ["down", *["move"] * (len(points) - 1), "up"], [*places, places[-1]], strict=True
        ):
            self.tools.handle([(kind, *place)])

    def frame(self):
        drawing = SimpleNamespace(picture=self.tools.picture, areas=self.state.drawing.areas)
        return Frame(drawing, self.state.subject.lead.moment(self.state.step))
