"""A browser, and the page on each back end."""

import pytest

from driver import Page, chromium, hosted, local_server, static_site


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server():
    with local_server() as address:
        yield address


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return static_site(tmp_path_factory.mktemp("host") / "dice")


@pytest.fixture(scope="session")
def static(site):
    with hosted(site) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Return a function that opens an address in a fresh profile."""
    pages = []

    def opened(address, **settings):
        pages.append(Page(browser, address, **settings))
        return pages[-1]

    yield opened
    for page in pages:
        page.close()
        assert page.faults == []


@pytest.fixture(scope="session", params=["server", "static"])
def running_page(request, browser):
    page = Page(browser, request.getfixturevalue(request.param))
    yield page
    page.close()


@pytest.fixture
def page(running_page):
    """The page on each back end, emptied. It is shared, since Pyodide takes seconds to start."""
    running_page.follow({})
    yield running_page
    faults, running_page.faults = running_page.faults, []
    assert faults == []
