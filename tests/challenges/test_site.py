"""A real server, with real Chromium and plain HTTP."""

import io
import json
import zipfile
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

import harness
from harness.challenges.teams import MOST_WRONG_TOKENS
from harness.display import percent
from tests.browser import choose, leaderboard, settle
from tests.challenges.conftest import answers, create, write_answers, write_task

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

HOSTILE = "<img src=x onerror=alert(1)> **b** :red[x] $x$"


class Visitor:
    """A browser of its own, which keeps all that the server sends it."""

    def __init__(self, browser, url):
        self.page, self.url = browser.new_page(), url
        self.addresses, self.received, self.dialogs = [], [], []
        self.page.set_default_timeout(60_000)
        self.page.on("dialog", lambda dialog: (self.dialogs.append(dialog), dialog.dismiss()))
        self.page.on("request", lambda request: self.addresses.append(request.url))
        self.page.on("websocket", lambda one: one.on("framereceived", self._keep))
        self.page.route(lambda address: not address.startswith(url), lambda route: route.abort())

    def _keep(self, frame):
        self.received.append(frame if isinstance(frame, bytes) else frame.encode())

    def open(self, path):
        self.page.goto(f"{self.url}/{path}")
        settle(self.page)

    def go(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)
        settle(self.page)
        self.addresses.append(self.page.url)

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text)
        settle(self.page)

    def sign_in(self, token):
        self.page.get_by_label("Token", exact=True).fill(token)
        self.press("Sign in")

    def hand_in(self, file):
        with self.page.expect_response(lambda reply: reply.request.method == "PUT"):
            self.page.locator("input[type=file]").set_input_files(file)
        self.sees(Path(file).name)
        self.page.wait_for_timeout(500)
        self.page.get_by_role("button", name="Hand in", exact=True).dblclick()


def test_two_teams_from_the_kit_to_the_final_board(browser, tmp_path):
    create(write_task("toy"), daily_limit=2, registration="open", name=HOSTILE, description=HOSTILE)
    token = harness.challenge_team("cup", "Owls")
    with leaderboard(tmp_path, "--challenge", "cup") as (url, _):
        owls, larks = Visitor(browser, url), Visitor(browser, url)
        owls.open("")
        expect(owls.page.get_by_text(HOSTILE, exact=True)).to_have_count(2)
        with owls.page.expect_download() as download:
            owls.page.get_by_role("button", name="Download the kit").click()
        zipfile.ZipFile(download.value.path()).extractall("kit")
        harness.evaluate("baseline/random", "kit", output="random.json")

        owls.go("Your team")
        owls.sign_in("wrong")
        owls.sees("no team's token")
        owls.sign_in(token)
        owls.sees("2 attempts left today")
        owls.hand_in(write_answers([0.5] * 7, "short.csv"))
        owls.sees("It cost no attempt")
        assert "--" not in owls.page.locator("body").inner_text()
        owls.hand_in("random.json")
        owls.sees("Attempt 1 is recorded")
        owls.hand_in(write_answers(answers(0, 60), "overfit.csv"))
        owls.sees("Its public weighted F1 is 100.0")
        owls.hand_in(write_answers(answers(), "third.csv"))
        owls.sees("daily limit of 2")

        larks.open("team")
        for name, reply in (("OWLS", "already a team"), (HOSTILE, "Save it now")):
            larks.page.get_by_label("Team name").fill(name)
            larks.press("Register")
            larks.sees(reply)
        own_token = larks.page.locator("code").inner_text().strip()
        larks.hand_in(write_answers(answers(6, 7), "steady.csv"))
        larks.sees("Attempt 3 is recorded")
        larks.hand_in(write_answers(answers(3, 90), "lucky.csv"))
        larks.sees("Attempt 4 is recorded")
        steady = harness.challenge_attempts("cup").attempts[2]
        choose(larks.page, "Final attempt", f"Attempt 3, with {100 * steady.public_score:.1f}")
        larks.press("Choose")
        larks.sees("final, chosen")
        assert "overfit.csv" not in larks.page.content()
        larks.go("Board")
        expect(larks.page.locator("tbody td:nth-child(2)")).to_have_text(["Owls", HOSTILE])

        harness.challenge_team("cup", "Owls", replace_token=True)
        owls.go("Board")
        owls.go("Your team")
        owls.sees("no team's token")
        for path in ("examples?task=toy-challenge", "datasets"):
            owls.open(path)
            owls.sees("Page not found")

        before_the_close = b"".join(owls.received + larks.received)
        rows = harness.challenge_close("cup").rows
        assert [(row.team, row.moved) for row in rows] == [(HOSTILE, 1), ("Owls", -1)]
        assert (
            b"Public board" in before_the_close and str(tmp_path).encode() not in before_the_close
        )
        larks.go("Your team")
        larks.sees("was closed")
        larks.go("Board")
        for row in rows:
            assert percent(row.score).encode() not in before_the_close
            larks.sees(percent(row.score))
        larks.sees("up 1")

    (log,) = tmp_path.glob("server-*.log")
    public = " ".join([*owls.addresses, *larks.addresses, log.read_text()])
    assert token not in public and own_token not in public
    assert not owls.dialogs and not larks.dialogs


def test_scripts_hand_in_over_http(owls, tmp_path):
    session = requests.Session()
    session.trust_env = False
    with leaderboard(tmp_path, "--challenge", "cup") as (url, _):

        def post(content, token=owls, **query):
            headers = {"Authorization": f"Bearer {token}"}
            return session.post(f"{url}/api/attempts", content, params=query, headers=headers)

        kit = zipfile.ZipFile(io.BytesIO(session.get(f"{url}/api/kit.zip").content))
        sample = kit.read("sample_submission.csv")
        assert (
            session.post(f"{url}/api/attempts", sample, params={"token": owls}).status_code == 401
        )
        guesses = [post(sample, "guess").status_code for _ in range(MOST_WRONG_TOKENS + 1)]
        assert guesses == [401] * MOST_WRONG_TOKENS + [429]
        scores = json.dumps([0.2 + 0.6 * label for label in answers()])
        refused = post(scores)
        assert refused.status_code == 400 and "?threshold=" in refused.text
        assert "limit of 4 MB" in post(b"0\n" * 2_100_000).text
        assert post(scores, threshold="half").status_code == post(scores, x=1).status_code == 403
        assert post(scores, threshold=0.5, name="../mine.json").json()["public_score"] == 1
        assert [post(sample).status_code for _ in range(3)] == [201, 201, 429]

        larks = harness.challenge_team("cup", "Larks")
        for token, names in ((owls, ["mine.json", "attempt", "attempt"]), (larks, [])):
            own = session.get(f"{url}/api/attempts", headers={"Authorization": f"Bearer {token}"})
            assert [attempt["file_name"] for attempt in own.json()["attempts"]] == names

        Path("cup/challenge.sqlite").rename("gone.sqlite")
        failed = post(sample, larks)
        assert failed.status_code == 500 and "sqlite" not in failed.text
