import re

from click.testing import CliRunner
from playwright.sync_api import expect

from farside.cli.main import farside
from tests.support.accessibility import assert_accessible


def saved(visitor, button, folder):
    with visitor.page.expect_download() as download:
        visitor.button(button).click()
    download.value.save_as(folder / download.value.suggested_filename)


def test_the_page_checks_the_record_itself_across_a_reload_on_plain_http(visit, tmp_path, monkeypatch):
    ada = visit("Ada", size="phone")
    page, panel, forged = ada.page, ada.page.locator(".receipt"), []

    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda text: socket.send(text.replace(*forged) if forged else text))

    page.route_web_socket(re.compile("/v1/socket"), relay)
    ada.start_match("deep-scan", "bot:random")
    assert page.evaluate("crypto.subtle") is None
    with page.expect_response(re.compile("sha256.js")):
        ada.target("Start at planet E").click()
    expect(ada.target("Scan E1 (unknown)")).to_be_visible()
    page.wait_for_function("() => localStorage['farside.receipts']")
    page.reload()
    ada.resign()

    expect(panel.locator("summary")).to_have_text("✓ The record matches your play")
    expect(panel).to_be_in_viewport(ratio=1)
    ada.screenshots("receipt-closed")
    panel.locator("summary").click()
    expect(panel).to_contain_text("the 1 move that it sent")
    ada.screenshots("receipt")
    saved(ada, "Save receipt", tmp_path)
    saved(ada, "Save record", tmp_path)
    monkeypatch.chdir(tmp_path)
    checked = CliRunner().invoke(farside, panel.locator("code").inner_text().split()[1:])
    assert checked.stdout.startswith("Verified: Deep Scan"), checked.output
    assert "offered every legal move" not in checked.stdout

    # Only the exported lines have their quotes escaped.
    forged += [r"\"command\":\"move\",\"seat\":0", r"\"command\":\"timeout\",\"seat\":0"]
    page.reload()
    expect(panel.locator("summary")).to_have_text("✗ The record differs from your play")
    expect(panel.get_by_text("It lacks one of your moves.")).to_be_in_viewport()
    assert_accessible(page)
    ada.screenshots("receipt-failed")
