import pytest

from caesar.text import documents
from tests.text.documents.making import (
    MILL,
)

MENU = '<ul><li><a href="/">Home</a></li><li><a href="/in">Log in</a></li></ul>'


@pytest.mark.parametrize(
    ("html", "seen"),
    [
        ("10<sup>6</sup> on the 4<sup>th</sup>", "10⁶ on the 4th"),
        ('10<span style="vertical-align: super">6</span>', "10⁶"),
        ("<math><msup><mn>10</mn><mn>6</mn></msup><annotation>10^6</annotation></math>", "10⁶"),
        (
            "<article><header>On <time>3 May</time></header></article><article>Two</article>",
            "On 3 May\n\nTwo",
        ),
        (
            f"<table><tr><th>Pages<td>{MENU}<tr><th>Staff<td><p>35</table>",
            "Pages\tHome, Log in\nStaff\t35",
        ),
        (
            '<ol start="3"><li><p>Cats<ol type="a"><li>Big</ol><li>Dogs</ol>',
            "3. Cats\n\na. Big\n\n4. Dogs",
        ),
        (
            '<button aria-controls="a">How long?</button><p id="a" hidden>Five days.',
            "How long?\n\nFive days.",
        ),
        ("<details><summary>How long?</summary>Five days.</details>", "How long?\n\nFive days."),
        (
            'Name <input value="Oda"><input type=password value=x><input type=checkbox checked>',
            "Name Oda [x]",
        ),
        ("2<sup>x</sup>", "2^x"),
        (
            "<span>Founded</span><span>1904</span> <span>Wor</span><span>d</span>",
            "Founded 1904 Word",
        ),
        ('<p style="display:flex"><span>10</span><span>20</span>', "10 20"),
        ("<select><option>Low<option>High</select>", "Low"),
        ("<nav>Open until nine. <a href=/>Home</a></nav>", "Open until nine. Home"),
        ("<aside><ul><li><a>Oda Venn</a><li><a>Ann Roe</a></ul></aside>", "Oda Venn\n\nAnn Roe"),
        ("<header><a href=/>Fellside Brewery</a></header>", "Fellside Brewery"),
        ("<div id=cookies><h2>Cookies</h2>We use cookies.</div>", "Cookies\n\nWe use cookies."),
        ("<div class=accordion><h3>When?</h3><p hidden>In May.</div>", "When?\n\nIn May."),
        ("<div><template shadowrootmode=open>Inside</template></div>", "Inside"),
        ("<pre>one\ntwo</pre>", "one\ntwo"),
        (
            "<aside>Open on Sundays</aside><footer>Call 0161 496 0321</footer>",
            "Open on Sundays\n\nCall 0161 496 0321",
        ),
        ('<div class="cookie-recipe">Bake the cookies.</div>', "Bake the cookies."),
        ('<nav><a href="/">Home</a><h1>Never closed</h1>', "Home\n\nNever closed"),
        ("<style>.a{display:none} @media print {.a{display:block}}</style><p class=a>Wide", "Wide"),
        ("<p>One</p></body></html><p>Two", "One\n\nTwo"),
    ],
)
def test_what_a_page_shows_is_kept(html, seen):
    found = documents.read(html.encode(), "f.html")
    assert (found.text, list(found.notices)) == (seen, [])


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (f"<nav>{MENU}</nav>", "menus (“Home Log in”)"),
        (f"<header>{MENU}</header>", "menus"),
        (f'<div class="cookie-bar"><p>We use cookies. {MILL}</p></div>', "a cookie banner"),
        ('<p style="display: none">Secret</p>', "hidden text."),
        ("<p hidden>Secret</p>", "hidden text."),
        ("<style>.a { display: none }</style><p class='b a'>Secret</p>", "hidden text."),
        ("<del>$500</del>", "struck-out text"),
        ('<iframe src="a.html"></iframe>', "pages shown in frames"),
    ],
)
def test_what_is_left_out_is_named(html, kind):
    found = documents.read(f"{html}<p>Oda built one.</p>".encode(), "f.html")
    assert found.text == "Oda built one."
    assert found.notices[0].startswith(f"Left out of f.html: {kind}")


@pytest.mark.parametrize(
    ("declared", "real", "words"),
    [
        ("iso-8859-2", "iso-8859-2", "Łódź"),
        ("Shift_JIS", "shift_jis", "東京"),
        ("iso-8859-1", "cp1252", "“€5”"),
        ("iso-8859-2", "utf-8", "Łódź"),
        ("no-such", "utf-8", "Łódź"),
    ],
)
def test_the_declared_encoding_holds_unless_the_page_is_now_utf_8(declared, real, words):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">'
    assert documents.read(f"{meta}<p>{words}".encode(real), "f.html").text == words
