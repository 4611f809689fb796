import json
from urllib.parse import urlsplit

from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

from polarized_vae.study import Study
from polarized_vae.web.study import study_app

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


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
        assert page.evaluate("document.documentElement.scrollWidth") == 360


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
