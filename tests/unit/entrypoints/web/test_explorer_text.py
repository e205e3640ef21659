"""How the explorer shows text: Markdown, differences and the graph's labels."""

import json

import pytest

from memport.entrypoints.presenters import prose
from memport.entrypoints.presenters.differences import differences
from memport.entrypoints.web.explorer.labels import labels


def rendered(text, kind="adr", **others):
    trees = prose.of_fields({"content": text, **others}, kind, lambda number, _: f"/{number}" if number < 9 else None)
    return prose.html(trees["content"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<b onclick=x>hi</b>", "<p>&lt;b onclick=x&gt;hi&lt;/b&gt;</p>"),
        ("```html\n<i>\n```", "<pre><code>&lt;i&gt;\n</code></pre>"),
        ("![plan](https://example.com/a.png)", '<p><span class="image">[image: plan]</span></p>'),
        ("[a](javascript:alert(1))", "<p>[a](javascript:alert(1))</p>"),
        (
            "[a](/admin) [b](//example.com/0001-a.md) [c](0009-a.md)",
            "<p><span>a</span> <span>b</span> <span>c</span></p>",
        ),
        ("[a](../adr/0003-dns.md#top)", '<p><a href="/3">a</a></p>'),
        ("ADR-0002, `ADR-0002`, ADR-0009", '<p><a href="/2">ADR-0002</a>, <code>ADR-0002</code>, ADR-0009</p>'),
        ("# Top\n3. __init__.py", '<h3>Top</h3><ol start="3"><li><span>__init__</span>.py</li></ol>'),
        ("|a|\n|-:|", '<table><thead><tr><th class="right">a</th></tr></thead></table>'),
        ("[only]: https://example.com", '<p class="text">[only]: https://example.com</p>'),
    ],
)
def test_markdown_is_rendered_with_no_html_of_its_own_and_nothing_fetched(text, expected):
    assert rendered(text) == expected


def test_a_link_may_be_defined_in_another_section_and_tells_the_site_nothing():
    html = rendered("[docs][1]", decision='[1]: https://example.com/"x')
    assert 'href="https://example.com/%22x" rel="noopener noreferrer nofollow"' in html


def test_a_memory_keeps_its_line_breaks_and_a_document_is_reflowed():
    assert (rendered("a\nb", "memory"), rendered("a\nb")) == ("<p>a<br>b</p>", "<p>a\nb</p>")


def test_very_long_or_deeply_nested_text_is_still_shown():
    assert rendered("*a* " * 30_000).count("*a*") == 30_000
    nested = prose.of_fields({"content": "*a " * 900 + "deep" + " a*" * 900}, "memory", lambda *_: None)
    assert "deep" in json.dumps(nested) and "deep" in prose.html(nested["content"])


def test_differences_are_by_word_and_skip_what_is_far_from_them():
    assert differences("on v2.5 in test", "on v2.8 in test") == [
        ("same", "on"),
        ("gone", " v2.5"),
        ("new", " v2.8"),
        ("same", " in test"),
    ]
    lines = "".join(f"line {n}\n" for n in range(50))
    pieces = differences(lines, lines + "more")
    assert ("skipped", "44 unchanged lines") in pieces and pieces[-1] == ("new", "more")


@pytest.mark.parametrize("width", [17, 28])
def test_labels_fit_and_show_where_similar_names_differ(width):
    start, end = "the department for environment, food and rural affairs, " * 2, " office of records" * 3
    fitted = labels([f"{start}north{end}", f"{start}south{end}", "x" * 200, "Redis", "Redis"], width)
    assert all(len(line) <= width for label in fitted for line in label)
    assert "north" in fitted[0][-1] and "south" in fitted[1][-1]
    assert fitted[3:] == [["Redis"], ["Redis", "(2)"]]
