import re

import pytest
from playwright.sync_api import expect

from polarized_vae import PolarizedVAE
from polarized_vae.data import corpus_from
from polarized_vae.web.app import explorer_app
from polarized_vae.web.explorer import Explorer
from polarized_vae.web.gallery import Gallery

TEXT, PASSIVE = "The goalkeeper caught the ball.", "The ball was caught by the goalkeeper."
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def field(page, label):
    return page.get_by_label(label, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def settled(page):
    expect(page.locator("main .card").first).to_be_visible()
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)


def test_mixing_ranks_candidates_marks_words_and_draws_trees(page, english):
    page.goto(f"{english.address}/#view=mix")
    expect(page.locator(".wording").first).to_have_text(PASSIVE)
    expect(page.locator(".tree")).to_have_count(3)
    expect(page.locator(".tree").last.locator(".phrase")).to_have_text(["NP", "NP", "PP", "VP", "VP", "S"])

    text, exemplar = "The old goalkeeper caught the red ball in the rain.", "Dogs bark."
    field(page, "Sentence").fill(text)
    field(page, "Exemplar for syntax").fill(exemplar)
    (candidates,) = english.model.candidates(text, syntax=exemplar)
    expect(page.locator(".wording")).to_have_text([each.text for each in candidates])
    page.get_by_role("radio").first.press("ArrowDown")
    assert candidates[1].dropped
    expect(page.locator(".source del")).to_have_text(candidates[1].dropped)
    expect(page.locator(".tree").last.locator(".word")).to_have_text([*candidates[1].text[:-1].split(), "."])


def test_the_address_brings_back_values_of_any_subspace(page, reviews):
    page.goto(reviews.address)
    field(page, "Sentence").fill("the tea was good & hot #1")
    field(page, "Exemplar for mood").fill("the bed was bad")
    expect(field(page, "Value for mood")).to_have_value("")
    field(page, "Value for mood").select_option("cross")
    field(page, "Value for größe").fill("7")
    field(page, "Strength").fill("1.5")
    expect(page).to_have_url(re.compile("strength=1.5"))
    shared = page.evaluate("location.href")
    page.goto("about:blank")

    steered = {"to": {"mood": "cross", "größe": 7}, "strength": 1.5}
    with page.expect_request("**/transfer") as asked:
        page.goto(shared)
    assert asked.value.post_data_json == {
        "texts": ["the tea was good & hot #1"],
        "take": {},
        "count": 5,
        **steered,
    }
    (candidates,) = reviews.model.candidates("the tea was good & hot #1", **steered)
    expect(page.locator(".wording")).to_have_text([each.text for each in candidates])
    expect(page.locator(".wording").first.locator("ins")).to_have_text(candidates[0].added)
    expect(field(page, "Value for mood")).to_have_value("cross")
    expect(region(page, "Parse trees")).to_be_hidden()


def test_waiting_and_errors_show_and_a_stale_answer_does_not(page, reviews):
    held = []
    page.route("**/transfer", lambda route: held.append(route), times=1)
    with page.expect_request("**/transfer"):
        page.goto(reviews.address)
    expect(region(page, "Candidates").get_by_role("status")).to_have_text("Working…")
    with page.expect_event("requestfailed"):
        field(page, "Sentence").fill("a" * 2001)
    expect(page.get_by_role("alert")).to_contain_text("“Sentence” has 2,001 characters")

    page.route("**/transfer", lambda route: route.abort(), times=1)
    field(page, "Sentence").fill("the tea was bad")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".source, .unchanged")).to_have_text("the tea was bad")


def test_each_slider_moves_its_own_subspace(page, english):
    page.goto(f"{english.address}/#view=move")
    output = region(page, "Output").locator(".sentence")
    field(page, "syntax").press("Home")
    expect(output).to_have_text(TEXT)
    field(page, "syntax").press("End")
    expect(output).to_have_text(PASSIVE)
    field(page, "semantics").press("End")
    expect(output).to_have_text(english.examples[-1])
    expect(page).to_have_url(re.compile("share.semantics=1"))
    page.reload()
    expect(field(page, "semantics")).to_have_value("1")


def test_a_point_of_the_map_shows_its_neighbours_and_becomes_the_exemplar(page, english):
    page.goto(f"{english.address}/#view=map")
    semantics, chosen = region(page, "semantics"), region(page, "Chosen example").locator(".sentence")
    expect(semantics.locator(".dot")).to_have_count(len(english.examples))
    field(page, "Colour by").select_option("topic")
    page.get_by_role("button", name="food").click()
    expect(semantics.locator(".dot:not(.dim)")).to_have_count(12)
    fills = semantics.locator(".dot").evaluate_all("dots => dots.map(dot => dot.style.fill)")
    assert fills[0] == fills[11] != fills[12]

    page.get_by_role("button", name="food").click()
    semantics.locator(".dot").nth(16).click(force=True)
    expect(chosen).to_have_text(english.examples[16])
    (hits,) = english.model.search(english.examples[16], english.examples, subspace="semantics", count=6)
    expect(semantics.locator(".neighbours [dir]")).to_have_text([hit.text for hit in hits[1:]])

    page.mouse.move(0, 0)
    for key in ("ArrowRight", "ArrowUp", "Enter"):
        semantics.get_by_role("application").press(key)
    expect(chosen).not_to_have_text(english.examples[16])
    exemplar = chosen.inner_text()
    page.get_by_role("button", name="Exemplar for syntax").press("Enter")
    expect(field(page, "Exemplar for syntax")).to_have_value(exemplar)
    page.go_back()
    expect(chosen).to_have_text(exemplar)


def test_markup_stays_text_and_fits_a_phone_in_every_view(page, english, explore):
    rows = {
        "text": [f"{MARKUP} runs.", f"A cat saw {MARKUP}.", "Dogs bark.", "x" * 200],
        "<b>kind</b>": [MARKUP] * 4,
    }
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(explore(english.model, rows, most=4).address)
    views = {
        "Rewrite": [],
        "Mix": [".source, .unchanged"],
        "Move": [],
        "Map": [".legend", ".about", ".neighbours"],
    }
    for view, places in views.items():
        page.get_by_role("link", name=view).click()
        expect(page.get_by_role("link", name=view)).to_have_attribute("aria-current", "page")
        for place in places:
            expect(page.locator(place).first).to_contain_text(MARKUP)
        settled(page)
        expect(page.locator("main :is(script, img, b)")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_cell_of_the_grid_is_its_row_with_its_column_swapped_in(page, arrays):
    page.goto(f"{arrays.address}/#rows=0,1&columns=2")
    field(page, "Positions of the columns").fill("2-3, 4")
    expect(page.locator("thead th > .muted")).to_have_text(["k2", "k0", "k1"])
    expect(page.locator("tbody td .tile")).to_have_count(6)
    cell = page.locator("tbody td").nth(3)
    swaps = arrays.post("transfer", examples=[0, 0, 0, 1, 1, 1], take={"kind": [2, 3, 4] * 2})["outputs"]
    rows, columns = ([arrays.examples[at] for at in own] for own in ([0, 0, 0, 1, 1, 1], [2, 3, 4] * 2))
    predicted = arrays.model.predict(arrays.model.transfer(rows, kind=columns))["kind"]
    expect(page.locator("tbody td .predicted")).to_have_text(predicted)
    expect(page.locator("thead .predicted")).to_have_text(arrays.model.predict(columns[:3])["kind"])
    if arrays.model.medium == "images":
        expect(cell.locator("img")).to_have_attribute("src", swaps[3])
        expect(cell.locator("img")).to_have_js_property("naturalWidth", 8)
    if arrays.model.medium == "audio":
        expect(cell.locator("audio")).to_have_attribute("src", swaps[3])
        cell.get_by_role("button", name="Play row 2, column 1").click()
        expect(cell.locator("audio")).to_have_js_property("ended", True)


def test_an_output_is_downloaded_with_its_suffix(page, arrays):
    page.goto(f"{arrays.address}/#view=mix")
    settled(page)
    with page.expect_download() as started:
        region(page, "Output").get_by_role("link", name="Download").click()
    kinds = {"images": ("png", b"\x89PNG"), "audio": ("wav", b"RIFF"), "vectors": ("json", b"[")}
    suffix, opening = kinds[arrays.model.medium]
    assert started.value.suggested_filename == f"output.{suffix}"
    file = started.value.path()
    saved = file if file.exists() else file.with_name(f"output.{suffix}")  # Firefox keeps the name
    assert saved.read_bytes().startswith(opening)


@pytest.mark.parametrize("arrays", ["images"], indirect=True)
def test_a_model_of_images_opens_with_a_grid_and_has_the_other_views(page, arrays):
    page.goto(arrays.address)
    expect(page.locator("tbody td img")).to_have_count(25)
    assert set(page.locator("thead th > .muted").all_inner_texts()) == {"k0", "k1", "k2"}
    for view in ("Mix", "Move"):
        page.get_by_role("link", name=view).click()
        expect(region(page, "Output").locator(".tile")).to_be_visible()
        for place in (region(page, "Output"), region(page, view)):
            expect(place.locator(".predicted").first).to_contain_text("kind: k")
        settled(page)
    page.get_by_role("link", name="Map").click()
    expect(page.locator(".neighbours .tile")).to_have_count(10)


def test_the_api_page_needs_no_network_and_its_requests_work(page, reviews):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{reviews.address}/docs")
    for route in ("POST /api/transfer", "GET /api/data/{position}/content"):
        entry = page.locator("details", has_text=route)
        entry.locator("summary").click()
        entry.get_by_role("button", name="Send").click()
        expect(entry.get_by_role("status")).to_contain_text('200 {"output')
    assert all(url.startswith(reviews.address) for url in requested)


def test_a_public_servers_pages_work_with_its_link_alone(page, reviews, explore):
    address = explore(reviews.model, reviews.examples[:4], token="secret").address
    page.goto(address)
    expect(page.get_by_role("alert")).to_contain_text("Open the whole link")
    page.goto(f"{address}/?token=secret")
    page.get_by_role("link", name="Map").click()
    expect(region(page, "Chosen example")).to_contain_text(reviews.examples[0])
    page.get_by_role("link", name="API").click()
    entry = page.locator("details", has_text="GET /api/model")
    entry.locator("summary").click()
    entry.get_by_role("button", name="Send").click()
    expect(entry.get_by_role("status")).to_contain_text('200 {"name')


def test_the_default_model_opens_on_rewrites_with_forms_confidence_and_reasons(page, explore):
    served = explore(
        PolarizedVAE.from_pretrained(device="cpu"), ["Dogs bark.", "The van was stopped by a guard."]
    )
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(served.address)
    expect(field(page, "Text")).to_be_focused()
    expect(page.locator("textarea:visible")).to_have_count(1)
    page.keyboard.insert_text(TEXT)
    expect(field(page, "Text")).to_have_value(TEXT)
    page.get_by_label("Show doubtful").check()
    for form, asked in {"passive": {"form": "passive"}, "any": {}}.items():
        field(page, form).check()
        settled(page)  # the model is not shared with the server meanwhile
        (found,) = served.model.paraphrase(TEXT, min_confidence=0, **asked)
        expect(page.locator(".wording")).to_have_text([each.text for each in found])
    expect(page.locator(".score")).to_have_text([f"{int(100 * each.confidence)}%" for each in found])
    expect(page.locator(".score-heading")).to_contain_text("Confidence")
    page.get_by_role("button", name="Copy candidate 1").click()
    expect(page.get_by_role("button", name="Copy candidate 1")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == found[0].text

    field(page, "Text").fill("# Getting started")
    expect(region(page, "Rewrites")).to_contain_text("Unchanged. It is a heading.")
    expect(page.locator(".score")).to_have_count(0)


def test_a_rewrite_follows_an_exemplar_and_is_copied_without_the_clipboard_api(page, english):
    page.add_init_script(
        "delete Navigator.prototype.clipboard;"
        "addEventListener('copy', ({target}) => window.copied = target.value)"
    )
    page.goto(english.address)
    field(page, "like an exemplar").check()
    field(page, "Exemplar").fill("The parcel was weighed by a clerk.")
    expect(page.locator(".wording").first).to_have_text(PASSIVE)
    settled(page)
    expect(page.locator(".parts")).to_contain_text("Candidate 1: ")
    page.get_by_role("button", name="Copy candidate 1").click()
    page.wait_for_function(f"() => window.copied === {PASSIVE!r}")


def test_no_box_of_mix_overrides_the_sentence(page, reviews):
    page.goto(reviews.address)
    expect(field(page, "Sentence")).to_be_visible()
    expect(field(page, "Exemplar for gist")).to_have_count(0)
    page.goto(f"{reviews.address}/#view=map&text=a&take.gist=b")
    page.get_by_role("button", name="Mix this").click()
    expect(page.locator(".source")).to_have_text(reviews.examples[0])


def test_the_source_and_each_candidate_show_their_predicted_labels(page, reviews):
    page.goto(f"{reviews.address}/#text=the tea was bad&to.mood=glad")
    settled(page)
    texts = ["the tea was bad", *page.locator(".wording").all_text_contents()]
    moods = [f"mood: {mood}" for mood in reviews.model.predict(texts)["mood"]]
    assert len(moods) > 1
    expect(page.locator(".predicted > :first-child")).to_have_text(moods)


def test_the_map_says_how_many_texts_are_too_long_for_it(page, reviews, serve):
    gallery = Gallery(reviews.model, corpus_from(["word " * 1000, *reviews.examples[:9]]), "the test", 100)
    page.goto(f"{serve(explorer_app(Explorer(reviews.model, 'test', gallery)))}/#view=map&layout=pca")
    settled(page)
    said = page.get_by_text("9 of 10 examples, from the test.")
    expect(said).to_contain_text("Left off the map and out of searches: 1 (more than")


def test_an_outage_gets_one_notice_and_a_restart_reloads_the_page(page, reviews, serve):
    def explorer(texts):
        return Explorer(reviews.model, "test", Gallery(reviews.model, corpus_from(texts), "the test", 100))

    app = explorer_app(explorer(reviews.examples[:9]))
    page.goto(f"{serve(app)}/#view=map&layout=pca")
    settled(page)
    page.route("**/api/**", lambda route: route.abort())
    page.locator(".neighbours button").first.click()
    settled(page)
    expect(page.get_by_role("alert")).to_have_count(1)
    page.unroute("**/api/**")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".neighbours")).to_have_count(3)
    expect(page.get_by_role("alert")).to_have_count(0)

    app.state.explorer = explorer(reviews.examples[1:9])
    page.locator(".neighbours button").first.click()
    expect(page.locator("#notice")).to_contain_text("was restarted")
    expect(region(page, "gist").locator(".dot")).to_have_count(8)


def test_a_fault_names_its_box_and_offers_no_retry(page, reviews):
    for view, box in (("mix", "Exemplar for mood"), ("move", "To")):
        page.goto(f"{reviews.address}/#view={view}")
        field(page, box).fill("a " * 900)
        expect(page.get_by_role("alert")).to_have_text(re.compile(f"^“{box}” has more than"))
        expect(page.get_by_role("button", name="Try again")).to_have_count(0)


@pytest.mark.parametrize("arrays", ["images"], indirect=True)
def test_a_bad_position_names_its_box(page, arrays):
    page.goto(arrays.address)
    for typed, fault in {"1, x": "“Positions of the rows” has x", "20-24": "from 0 to 23"}.items():
        field(page, "Positions of the rows").fill(typed)
        expect(page.get_by_role("alert")).to_contain_text(fault)


def test_move_marks_the_words_that_an_output_lacks(page, reviews):
    page.goto(f"{reviews.address}/#view=move&text=the zebra was bad&end=the tea was good&share.gist=0.25")
    expect(region(page, "Output").locator("del").first).to_have_text("zebra")


def test_the_map_keeps_rings_labels_and_order_and_its_choice_in_sight(page, reviews, explore, monkeypatch):
    monkeypatch.setattr("polarized_vae.web.gallery.MAX_POINTS", 30)
    rows = {
        "text": reviews.examples,
        "change": [("-10", "-2", "1.25", "1.5")[row % 4] for row in range(96)],
        "year": [str(2005 + row % 16) for row in range(96)],
    }
    served = explore(reviews.model, rows)
    drawn = served.client.get("/api/data").json()["positions"]
    outside, gist = min(set(range(96)) - set(drawn)), region(page, "gist")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{served.address}/#view=map&layout=pca&colour=year&point={outside}")
    expect(gist.locator(".chosen.borrowed")).to_have_count(1)
    expect(gist.locator(".near")).to_have_count(5)
    expect(gist.locator(".cells").first).to_have_text(re.compile(r"\d · 20\d\d$"))
    expect(page.locator(".legend")).to_have_text(re.compile(r"^20\d\d20\d\d$"))
    field(page, "Colour by").select_option("change")
    expect(page.locator(".legend button")).to_have_text(["-10", "-2", "1.25", "1.5"])

    page.get_by_role("button", name="-10", exact=True).click()
    lit = next(place for place, position in enumerate(drawn) if position % 4 == 0)
    gist.locator(".dim").first.click(force=True)
    settled(page)
    chosen = int(re.match(r"#(\d+)", page.locator(".about .muted").inner_text())[1])
    assert chosen == outside or chosen % 4 == 0
    gist.locator(".dot").nth(lit).click(force=True)
    expect(page.locator(".about .muted")).to_contain_text(f"#{drawn[lit]} ")
    settled(page)  # the lists of neighbours are replaced as their answers come
    page.locator(".neighbours").last.scroll_into_view_if_needed()
    expect(page.locator(".about")).to_be_in_viewport(ratio=1)


def test_typing_does_not_rewrite_the_address_for_every_key(page, reviews):
    page.clock.install(time=0)
    page.goto(f"{reviews.address}/#text=")
    expect(field(page, "Sentence")).to_be_visible()
    page.clock.pause_at(3600)
    field(page, "Sentence").press_sequentially("soup")
    assert page.evaluate("location.hash") == "#text=s"
    page.clock.run_for(600)
    assert page.evaluate("location.hash") == "#text=soup"
