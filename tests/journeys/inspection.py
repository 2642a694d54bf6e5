"""What every page must be: accessible in both schemes, and no wider than any screen."""

from axe_playwright_python.sync_playwright import Axe

AXE = Axe().axe_script
WIDTHS = [320, 390, 800, 1280]
# The rules whose findings depend on the scheme or the width.
VARYING = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]

SETTLE = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
FINDINGS = """async (runOnly) => {
    const options = { ...(runOnly && { runOnly }), resultTypes: ["violations"], preload: false };
    const { violations } = await axe.run(options);
    return violations.map(({ id, impact, nodes }) => `${id} (${impact}): ${nodes[0].html.slice(0, 160)}`);
}"""
OPEN_EVERYTHING = """() => {
    for (const each of document.querySelectorAll("details")) Object.assign(each, { name: "", open: true });
}"""
# What hangs over the left edge makes no scrollbar, and cannot be reached at all.
STICKING_OUT = """() => {
    const { clientWidth, scrollWidth } = document.documentElement;
    const popups = [...document.querySelectorAll(".sheet, .popup")];
    return scrollWidth > clientWidth || popups.some((box) => box.getBoundingClientRect().left < 0);
}"""


def resize(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate(SETTLE)


def findings(page, *, width, scheme, rules=None):
    page.emulate_media(color_scheme=scheme)
    resize(page, width)
    return [f"{scheme} at {width}: {finding}" for finding in page.evaluate(FINDINGS, rules)]


def faults_of(page):
    """Axe sees the page as it arrives on a dark phone, then with all unfolded on a light desktop."""
    page.evaluate(AXE)
    faults = findings(page, width=390, scheme="dark", rules=VARYING)
    page.evaluate(OPEN_EVERYTHING)
    faults += findings(page, width=1280, scheme="light")
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        if page.evaluate(STICKING_OUT):
            faults.append(f"is wider than {width}")
    return faults
