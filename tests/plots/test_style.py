from scratchml.plots.style import new_figure, stacked


def test_a_phone_gets_each_column_under_its_title_and_the_figure_is_left_alone():
    figure, panels = new_figure("Four", rows=2, columns=2)
    for axes, name in zip(panels, "abcd", strict=True):
        axes.set(xlabel=name, title=name if name in "ab" else "")
    downwards = sorted(stacked(figure).axes, key=lambda axes: -axes.get_position().y0)
    assert [axes.get_xlabel() for axes in downwards] == list("acbd")
    assert panels[0].get_position().y0 == panels[1].get_position().y0


def test_a_figure_of_several_colour_bars_is_not_stacked():
    figure, panels = new_figure("Maps", columns=2)
    figure.colorbar(panels[0].imshow([[0, 1]]))
    assert stacked(figure)
    figure.colorbar(panels[1].imshow([[0, 1]]))
    assert stacked(figure) is None
