"""An example that looks misfiled, in the page."""

from playwright.sync_api import expect


def test_a_misfiled_example_is_marked_and_can_be_moved_or_kept(app):
    warning, marked = app.page.locator("#warnings"), app.page.locator("[data-misfiled]")
    expect(warning).to_be_hidden()
    home, wrong = (app.card(n).get_by_test_id("class-name").input_value() for n in (0, 1))
    tiles = app.card(1).get_by_test_id("example")
    count = tiles.count()
    app.card(0).get_by_test_id("example").first.drag_to(app.card(1))
    expect(warning).to_contain_text(f"This example of {wrong} looks more like {home}.")
    expect(marked).to_have_count(1)
    expect(tiles.last).to_have_accessible_description(f"May be misfiled: it looks more like {home}")

    app.button("Move it there").dblclick()
    expect(warning).to_be_hidden()
    expect(tiles).to_have_count(count)
    app.page.keyboard.press("Control+z")
    expect(marked).to_have_count(1)

    app.button("Keep it").press("Enter")
    expect(warning).to_be_hidden()
    expect(marked).to_have_count(0)
    expect(tiles.last).to_be_focused()
    expect(tiles).to_have_count(count + 1)
