import json
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Mount

from polarized_vae.study import Study
from polarized_vae.study.example import QUESTIONS
from polarized_vae.web.study import study_app

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"
PHONE = {"width": 360, "height": 640}


def choice(page, question, text):
    return page.locator(f"[data-question={question}]").get_by_role("radio", name=text)


def answer(page, **words):
    for question, word in words.items():
        choice(page, question, word).check()


def offered(page):
    return page.locator("[data-question=meaning] label span").all_text_contents()


def test_a_study_from_creation_to_report_with_scripted_votes(
    page, serve, pvae_study, write_inputs, outputs_for, tmp_path
):
    _, files = write_inputs(outputs_for(5))
    systems = [f"--system={name}={file}" for name, file in files.items()]
    created = pvae_study("create s.sqlite --input pairs.csv --examples 2 --raters 2", *systems)
    study, received = Study("s.sqlite"), []
    address = serve(study_app(Study(tmp_path / "s.sqlite")))
    first, second = (address + urlsplit(line.split()[1]).path for line in created.out.splitlines())

    # The first rater clicks, stops half-way, goes on, and goes back to change a vote.
    page.on("response", lambda response: received.append(response))
    page.goto(first)
    answer(page, meaning="Rose", syntax="Sky", fluency="Sky")
    order = offered(page)
    expect(page.locator("#count")).to_have_text("1 of 2 saved")
    assert not any("sys-" in response.text() for response in received if response.status == 200)
    page.reload()
    expect(page.locator("#heading")).to_have_text("Example 2")
    answer(page, meaning="Rose", syntax="Grass", fluency="Sky")
    expect(page.locator("#finished")).to_be_visible()
    page.get_by_role("button", name="Previous").click()
    assert offered(page) == order
    expect(choice(page, "syntax", "Sky")).to_be_checked()
    answer(page, syntax="Grass")
    expect(page.locator("#saving")).to_be_empty()

    # The second uses the keyboard alone, and differs once.
    page.goto(second)
    for number, words in enumerate((["Rose", "Grass", "Sky"], ["Rose", "Grass", "Rose"]), 1):
        expect(page.locator("#heading")).to_have_text(f"Example {number}")
        places = [output.split()[0] for output in offered(page)]
        page.keyboard.type("".join(str(places.index(word) + 1) for word in words))
        page.keyboard.press("Enter")
    expect(page.locator("#finished")).to_be_visible()
    (tie,) = json.loads(pvae_study("report s.sqlite --json").out)["ties"]
    assert (tie["example"], tie["question"], tie["winners"]) == (2, "fluency", [])

    page.goto(f"{address}/rate/{study.organiser_token}")
    expect(page.get_by_role("radio")).to_have_count(2)
    answer(page, fluency="Sky")
    expect(page.locator("#finished")).to_be_visible()

    pvae_study("report s.sqlite --html report.html")
    page.goto((tmp_path / "report.html").as_uri())
    for question, system in {"meaning": "sys-red", "syntax": "sys-green", "fluency": "sys-blue"}.items():
        expect(page.locator(f"#{question} .result", has_text=system)).to_contain_text("100% (34–100)")


def test_markup_stays_text_and_fits_a_phone_on_every_page(page, serve, new_study, cast, pvae_study, tmp_path):
    outputs = {SCRIPT: [SCRIPT], "long" * 40: ["word" * 40], "silent": [""]}
    study = new_study(outputs, [(SCRIPT, SCRIPT)], raters=[SCRIPT, "b"], name="<img src=x>.sqlite")
    cast(study, 1, "meaning", SCRIPT, "silent")
    pvae_study("report --html report.html", str(study.path))
    address = serve(study_app(study))
    page.set_viewport_size({"width": 360, "height": 740})
    links = [f"{address}/rate/{token}" for token in (study.raters()["b"], study.organiser_token)]
    for link, times in zip([*links, (tmp_path / "report.html").as_uri()], (5, 2, 9), strict=True):
        page.goto(link)
        expect(page.get_by_text(SCRIPT)).to_have_count(times)
        assert page.locator("body script, img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_faults_are_shown_and_a_vote_waits_for_the_server(page, serve, new_study):
    study = new_study(1)
    address = serve(Starlette(routes=[Mount("/behind/a/proxy", study_app(study))])) + "/behind/a/proxy"
    page.goto(f"{address}/rate/wrong")
    expect(page.get_by_role("alert")).to_contain_text("not part of the study")

    page.clock.install()
    page.goto(f"{address}/rate/{study.raters()['rater-1']}")
    page.route("**/vote", lambda route: route.fulfill(status=422, json={"detail": "A reason."}), times=1)
    choice(page, "meaning", "Sky").click()
    expect(page.get_by_role("alert")).to_contain_text("was not saved. A reason.")
    expect(choice(page, "meaning", "Sky")).not_to_be_checked()

    page.context.set_offline(True)
    answer(page, meaning="Sky", syntax="Sky", fluency="Sky")
    answer(page, meaning="Rose")
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    expect(page.locator("#count")).to_have_text("0 of 1 saved")
    page.context.set_offline(False)
    page.clock.run_for(2000)
    expect(page.locator("#finished")).to_be_visible()
    expect(page.locator("#error")).to_be_empty()
    assert {vote.question: vote.output[0] for vote in study.votes()} == {
        "meaning": "R",
        "syntax": "S",
        "fluency": "S",
    }


@pytest.fixture
def proxied(serve):
    """Serves a study behind a proxy that strips /study, and answers votes itself while `status` is set."""

    def start(study):
        app, proxy = study_app(study), SimpleNamespace(status=None)

        async def forward(scope, receive, send):
            if scope["type"] != "http":
                return
            if proxy.status and scope["method"] == "PUT":
                await HTMLResponse("<h1>Proxy</h1>", proxy.status)(scope, receive, send)
            elif scope["path"].startswith("/study/"):
                await app(scope | {"path": scope["path"].removeprefix("/study")}, receive, send)
            else:
                await HTMLResponse("<h1>Another site</h1>", 404)(scope, receive, send)

        proxy.address = f"{serve(forward)}/study"
        proxy.link = f"{proxy.address}/rate/{study.raters()['rater-1']}"
        return proxy

    return start


def stored(study):
    return {(vote.example, vote.question): vote.output.split()[0] for vote in study.votes("rater-1")}


def test_the_second_half_of_a_double_tap_on_next_casts_no_vote(page, proxied, new_study):
    study = new_study(3)
    page.set_viewport_size(PHONE)
    page.clock.install(time=0)
    page.goto(proxied(study).link)
    expect(page.locator("#heading")).to_have_text("Example 1")  # or the clock's jump times the load out
    page.clock.pause_at(3600)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#heading")).to_have_text("Example 2")
    box = choice(page, "meaning", "Rose").bounding_box()
    page.mouse.click(box["x"] + 60, box["y"] + 5)
    expect(page.locator("input:checked")).to_have_count(0)
    page.clock.run_for(1000)
    with page.expect_response("**/vote"):
        page.mouse.click(box["x"] + 60, box["y"] + 5)
    assert stored(study) == {(2, "meaning"): "Rose"}


def test_a_proxys_answers_neither_drop_a_vote_nor_count_as_saving_it(page, proxied, new_study, cast):
    study = new_study(1)
    for question in QUESTIONS:
        cast(study, 1, question, "sys-red")
    proxy = proxied(study)
    page.clock.install()
    page.goto(proxy.link)
    expect(page.locator("#finished")).to_be_visible()
    proxy.status = 404
    answer(page, meaning="Sky", syntax="Grass")
    for status, following in ((404, 429), (429, 200), (200, None)):
        expect(page.get_by_role("alert")).to_contain_text(f"(status {status}). Keep this page open")
        expect(page.locator("#finished")).to_be_hidden()
        proxy.status = following
        page.clock.run_for(2000)
    expect(page.locator("#finished")).to_be_visible()
    assert list(stored(study).values()) == ["Rose", "Sky", "Grass"]


def test_a_study_made_again_under_the_server_is_the_one_that_is_rated(page, proxied, new_study):
    proxy = proxied(old := new_study(1))
    page.goto(proxy.link)
    expect(page.locator("#heading")).to_have_text("Example 1")
    old.path.unlink()
    new = new_study({"a": ["Fern."], "b": ["Moss."]})
    answer(page, meaning="Rose")
    expect(page.get_by_role("alert")).to_contain_text("not part of the study")
    with page.context.new_page() as other, other.expect_response("**/vote"):
        other.goto(f"{proxy.address}/rate/{new.raters()['rater-1']}")
        answer(other, meaning="Moss")
    assert stored(new) == {(1, "meaning"): "Moss."}


def test_a_vote_that_another_device_replaced_is_shown_and_can_be_cast_again(page, proxied, new_study, cast):
    study = new_study(1)
    cast(study, 1, "meaning", "sys-red")
    page.clock.install()
    page.goto(proxied(study).link)
    expect(choice(page, "meaning", "Rose")).to_be_checked()
    cast(study, 1, "meaning", "sys-blue")
    with page.expect_response("**/vote"):
        choice(page, "meaning", "Rose").click()
    assert stored(study) == {(1, "meaning"): "Rose"}
    expect(page.locator("#saving")).to_be_empty()
    cast(study, 1, "meaning", "sys-green")
    page.clock.run_for(10_000)
    expect(choice(page, "meaning", "Grass")).to_be_checked()


def test_a_cut_link_gets_a_page_and_a_trailing_slash_keeps_the_proxys_prefix(page, proxied, new_study):
    proxy = proxied(new_study(1))
    for link in (f"{proxy.address}/rate/", f"{proxy.address}/rat", proxy.link.replace("/rate/", "/Rate/")):
        assert page.goto(link).status == 404
        expect(page.locator(".card")).to_contain_text("cut or mistyped")
        expect(page.locator(".card")).to_have_css("border-radius", "12px")
    page.goto(f"{proxy.link}/")
    expect(page.locator("#heading")).to_have_text("Example 1")
    assert page.url == proxy.link


def test_the_organiser_is_not_done_before_the_raters_are(page, proxied, new_study, cast):
    study = new_study(1, raters=2)
    cast(study, 1, "meaning", "sys-red", "sys-blue")
    page.goto(f"{proxied(study).address}/rate/{study.organiser_token}")
    answer(page, meaning="Sky")
    expect(page.locator("#count")).to_have_text("1 of 1 saved")
    expect(page.locator("#provisional")).to_contain_text("have not finished: 2")
    expect(page.locator("#finished")).to_be_hidden()


def test_the_question_that_a_digit_answers_is_marked_on_a_phone(page, proxied, new_study):
    page.set_viewport_size(PHONE)
    page.goto(proxied(new_study(1)).link)
    expect(page.locator("[data-question=meaning]")).not_to_have_css("box-shadow", "none")
    page.keyboard.press("1")
    expect(page.locator("[data-question=meaning]")).to_have_css("box-shadow", "none")
    expect(page.locator("[data-question=syntax]")).not_to_have_css("box-shadow", "none")
