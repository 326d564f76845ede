"""A frame is the same however it is reached."""

import pytest
from reading import pixels, run_of, subject

import emviz
from emviz.painters.raster import FrameRenderer
from emviz.scene.timeline import timeline


@pytest.mark.parametrize(
    ("names", "look"),
    [
        ("article", {"size": (1001, 701)}),
        ("mistyped", {"size": (640, 640)}),
        ("ratings", {}),
        ("galaxies", {}),
        ("draws", {"panels": ["data", "bound"]}),
        ("family", {"dims": "all", "panels": ["classification", "classes"]}),
        ("faithful", {"panels": ["surface", "landscape"], "theme": "dark"}),
        (["article", "squared"], {}),
    ],
)
@pytest.mark.slow
def test_playing_leaves_no_trail_and_ends_on_the_figure(names, look):
    runs = run_of(names) if isinstance(names, str) else list(map(run_of, names))
    look = {"size": (640, 360)} | look
    shown, playing = subject(runs, **look), FrameRenderer()
    drawing = shown.drawing()
    for n, (moment, _) in enumerate(timeline(shown.lead, opening=True)[::5]):
        played = playing.render(drawing.picture(moment))
        if n % 8 == 1:
            assert (FrameRenderer().render(shown.drawing().picture(moment)) == played).all()
    for step in (-1, "data"):
        played = playing.render(drawing.picture(shown.lead.moment(step)))
        assert abs(pixels(emviz.plot(runs, step, **look)) - played.astype(int)).max() <= 1


def test_one_renderer_serves_one_run_after_another():
    renderer = FrameRenderer()
    for name, theme in [("mistyped", "light"), ("squared", "light"), ("squared", "dark"), ("draws", "dark")]:
        shown = subject(run_of(name), size=(640, 360), theme=theme)
        picture = shown.drawing().picture(shown.lead.moment(-1))
        assert (renderer.render(picture) == FrameRenderer().render(picture)).all()
