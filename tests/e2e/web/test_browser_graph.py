"""The graph as the browser lays it out, on a phone and on a wide screen."""

from itertools import combinations
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.pages import click
from tests.support.parts import SAMPLES

NAMES = [
    "Department for Environment, Food and Rural Affairs north office of records",
    "東京都千代田区丸の内データセンター第二棟",
    "भारतीय प्रौद्योगिकी संस्थान दिल्ली",
    "Министерство цифрового развития и связи",
    "وزارة الاتصالات وتقنية المعلومات",
    "W" * 40,
    "Щ" * 40,
    "services/checkout/internal/payments/stripe_webhook_handler.go",
]
# For each entity that is shown: its target, and each of its texts with the size at which it is drawn.
MEASURE = """() => [...document.querySelectorAll('.column a, .drawing a')].filter((a) => a.getClientRects().length).map(
  (a) => ({
    target: a.getBoundingClientRect().toJSON(),
    card: a.closest('.card').getBoundingClientRect().toJSON(),
    texts: [...a.querySelectorAll('.name, small, text')].filter((one) => one.textContent).map((one) => {
      const range = new Range();
      range.selectNodeContents(one);
      const size = parseFloat(getComputedStyle(one).fontSize) * (one.getScreenCTM?.().a ?? 1);
      return {text: one.textContent, size, box: (one.getBBox ? one : range).getBoundingClientRect().toJSON()};
    }),
  }))"""


@pytest.fixture(scope="module")
def graphs(daemon):
    """Each library with an entity to centre on."""
    daemon.wire("graph-team")("import_library", bundle_path=str(SAMPLES / "team.memport.json"))
    daemon.wire("graph-three")("save_memory", content="They met", entity_refs=NAMES[:3])
    entities = [{"ref": str(n), "name": NAMES[n] if n < 8 else f"{NAMES[n % 8][:8]} {n}"} for n in range(200)]
    edges = [
        {"type": "relates_to", "fromRef": str(start), "toRef": str(end), "relation_type": NAMES[n % 8]}
        for n in range(1, 200)
        for start, end in [(0, n) if n % 3 else (n, 0), (n % 8, n * 7 % 40)]
        if start != end
    ]
    bundle = {"formatVersion": 1, "entities": entities, "edges": edges, "episodes": [], "memories": []}
    daemon.wire("graph-many")("import_library", bundle=bundle)
    return {"graph-team": "checkout-service", "graph-three": NAMES[1], "graph-many": NAMES[0]}


def overlap(one, other):
    return all(min(one[b], other[b]) - max(one[a], other[a]) > 0.5 for a, b in (("left", "right"), ("top", "bottom")))


def is_inside(one, other):
    return all(other[a] <= one[a] and one[b] <= other[b] for a, b in (("left", "right"), ("top", "bottom")))


@pytest.mark.parametrize("width", [320, 390, 800, 1100])
def test_every_label_can_be_read_and_on_a_phone_tapped(page, daemon, graphs, width):
    page.set_viewport_size({"width": width, "height": 800})
    for library, centre in graphs.items():
        for entity in ("", centre):
            page.goto(f"{daemon.url}/explore/graph?{urlencode({'library': library, 'entity': entity})}")
            shown, is_wide = page.evaluate(MEASURE), width > 1000
            assert len(shown) >= 3 and page.evaluate("document.documentElement.scrollWidth") == width
            for one in shown:
                name, *captions = one["texts"]
                assert round(name["size"]) >= (14 if is_wide else 15)
                assert all(round(caption["size"]) >= (12 if is_wide else 13) for caption in captions)
                assert all(is_inside(text["box"], one["card"]) for text in one["texts"]), name
                assert is_wide or (min(one["target"]["height"], one["target"]["width"]) >= 44)
            for one, other in combinations(shown, 2):
                assert not any(overlap(a["box"], b["box"]) for a in one["texts"] for b in other["texts"]), one
            names = {one["texts"][0]["text"] for one in shown}
            assert is_wide or library != "graph-many" or names >= set(NAMES[: 1 if entity else None])


def test_a_phone_says_each_relation_in_words_and_a_tap_centres(page, daemon, graphs):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{daemon.url}/explore/graph?library=graph-team")
    rows = page.locator(".column a")
    rows.filter(has_text="maintains ledger-service").click()
    expect(rows.first).to_have_text("Tomás Ibáñez")
    expect(rows.nth(1)).to_contain_text("Tomás Ibáñez maintains it")
    page.get_by_label("Entity", exact=True).fill("JURGEN WEISS")
    click(page, "Centre on it")
    expect(rows.first).to_have_text("Jürgen Weiß")
    rows.first.click()
    expect(page.locator(".record-title")).to_contain_text("Jürgen Weiß")
