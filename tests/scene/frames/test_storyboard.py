"""Several steps in one frame, and steps named by their iterations."""

import pytest
from reading import frame, pixels, run_of

import emviz
from emviz.cli import main

RUN = emviz.fit("faithful", 2, start="article")


@pytest.mark.parametrize("name", ["faithful", "squared"])
def test_an_iteration_is_the_state_after_its_M_step(name):
    run = run_of(name)
    after = run.find(iteration=3, phase="M")
    small = {"size": (480, 270)}
    assert (pixels(emviz.plot(run, iteration=3, **small)) == pixels(emviz.plot(run, after, **small))).all()
    by_iteration = emviz.plot(run, iteration=["data", 0, 3], **small)
    assert (pixels(by_iteration) == pixels(emviz.plot(run, ["data", 0, after], **small))).all()


def test_the_last_iteration_is_the_result_and_not_a_trial():
    run = run_of("article")
    assert (pixels(emviz.plot(run, iteration=-1)) == pixels(emviz.plot(run))).all()


def test_an_iteration_that_the_run_lacks_is_refused():
    with pytest.raises(ValueError, match=f"iteration must be .* to {RUN[-1].iteration}, not 99"):
        emviz.plot(RUN, iteration=99)
    with pytest.raises(ValueError, match="give one of them"):
        emviz.plot(RUN, 2, iteration=1)


def test_the_command_takes_iterations(tmp_path):
    main(["plot", "textbook", "--iteration", "0,2", "-o", str(tmp_path / "two.svg")])
    assert "(b) M-step · iteration 2" in (tmp_path / "two.svg").read_text()


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 6, 8])
@pytest.mark.parametrize("data", ["faithful", "fifteen", "notices"])
def test_it_can_end_with_a_chart(data, count):
    run = emviz.fit(data, 2, start="random", delta=0, max_iter=8)
    shown = frame(run, list(range(0, 2 * count, 2)), panels=["data", "log_likelihood"])
    shown.assert_readable()
    assert list(shown.areas)[-1] == "log_likelihood"
    assert shown.places("badge a", "log_likelihood")[0] == pytest.approx([0, run[0].log_likelihood])
