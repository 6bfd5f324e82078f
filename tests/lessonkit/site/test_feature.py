"""What the site's features share."""

from types import SimpleNamespace

from lessonkit.site.feature import pages_before


def test_the_pages_before_one_are_found_in_order_on_a_large_site():
    pages = [SimpleNamespace(number=0, previous_page=None)]
    for number in range(1, 3000):
        pages.append(SimpleNamespace(number=number, previous_page=pages[-1]))
    assert pages_before(pages[0]) == []
    assert [page.number for page in pages_before(pages[-1])] == list(range(2999))
