"""The server takes up a replaced model file, and keeps the old one in place of a damaged file."""

from unittest.mock import Mock

from web.test_serve_command import serving
from web.test_visit_routes import step, stored, wait_until

from recboot_gui.core.errors import DataError
from recboot_gui.kiosk.version import version_of
from recboot_gui.storage.files import save_model
from recboot_gui.web.reloading import Reloading


def test_a_visit_goes_on_across_a_damaged_file_and_a_new_model(
    project, graded_model, tmp_path, capfd
):
    file, visits, errors = tmp_path / "films.recboot", tmp_path / "talk.visits", []
    save_model(project.model, file)
    with serving(str(file), "--visits", str(visits)) as (client, _):
        first = client.post("/interview", json={}).json()
        liked = first["questions"][0]["id"]
        said = {"version": first["version"], "answers": [{"item": liked, "answer": "like"}]}
        assert client.post("/visit", json=step(1, said=said)).status_code == 204

        def version():
            reply = client.post("/interview", json=said).json()
            assert reply["likes"] == [liked]
            return reply["version"]

        file.write_bytes(file.read_bytes()[:-200])
        wait_until(
            lambda: errors.append(capfd.readouterr().err) or "Kept the old" in "".join(errors)
        )
        assert version() == first["version"]
        save_model(graded_model, file)
        wait_until(lambda: version() == version_of(graded_model))
        assert version_of(graded_model) in client.get("/").text
        assert client.post("/visit", json=step(2, said=said)).status_code == 204
    assert [each.version for each in stored(visits)] == [first["version"], version_of(graded_model)]


def test_a_file_is_tried_once_and_only_when_it_has_stopped_changing(tmp_path):
    file, load = tmp_path / "model", Mock(side_effect=["first", DataError("Cut short."), "second"])
    file.write_text("a")
    app = Reloading(file, load, Mock())
    tries = []
    for content in ("ab", "abc", None, None, "", "abcd", None, None):
        if content:
            file.write_text(content)
        elif content == "":
            file.unlink()
        app.poll()
        tries.append(load.call_count - 1)
    assert tries == [0, 0, 1, 1, 1, 1, 2, 2]
