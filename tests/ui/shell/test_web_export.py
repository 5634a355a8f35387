"""File > Export > Web page."""

from recboot_gui.ui.shell import recent
from recboot_gui.ui.shell.web_export import WebPageDialog


def test_it_offers_to_train_the_page_method_and_then_exports(user, tmp_path):
    user.choose("Export", "Web page", "Train")
    user.settle()
    assert "only the method Adaptive pages" in user.messages[0]
    assert user.workspace.model.settings.preset == "pages"

    user.choose("Export", "Web page")
    dialog = user.dialog(WebPageDialog)
    assert "no figure in it stands for fewer than 5 users" in dialog.disclosure.text()
    user.fill(dialog.site, "shop.example/welcome")
    user.click(dialog.accept_button)
    assert dialog.isVisible()
    assert dialog.notice.isVisible()

    user.fill(dialog.site, "https://shop.example")
    user.replies.append(tmp_path / "interview")
    user.click(dialog.accept_button)
    user.settle()
    assert b'"origin":"https://shop.example"' in (tmp_path / "interview.html").read_bytes()
    assert tmp_path / "interview.html" not in recent.paths()
    assert not user.errors
