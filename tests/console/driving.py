"""The console, driven as a person does: by what is written on it."""

from urllib.parse import urlsplit

from playwright.async_api import expect

_FILES = """([name, bytes]) => {
    const carried = new DataTransfer();
    carried.items.add(new File([new Uint8Array(bytes)], name));
    return carried;
}"""


class Console:
    def __init__(self, page):
        self.page = page
        self.message = page.get_by_role("textbox", name="Message", exact=True)
        self.thread = page.get_by_role("region", name="Messages")
        self.said = self.thread.locator(".bubble")
        self.turns = page.get_by_role("treeitem")
        self.selected = page.get_by_role("treeitem", selected=True)
        self.shown = page.get_by_role("region", name="Page", exact=True)
        self.compared = page.get_by_role("region", name="Compared page")
        self.approval = page.get_by_role("region", name="Needs your approval")
        self.dialog = page.get_by_role("dialog")

    @property
    def conversation_id(self):
        return urlsplit(self.page.url).path.removeprefix("/c/")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def turn(self, text):
        return self.page.get_by_role("treeitem", name=text, exact=True)

    async def send(self, text):
        await self.message.fill(text)
        await self.message.press("Enter")
        await expect(self.selected).to_have_attribute("aria-label", text)
        await expect(self.message).to_have_value("")

    async def ask(self, text):
        """Send a message, and wait until its run has ended or waits."""
        await self.send(text)
        await self.replied()

    async def replied(self):
        await expect(self.thread.locator(".messages > :last-child")).to_have_class("reply")
        await expect(self.button("Send")).to_be_visible()

    async def choose(self, opener, item):
        await opener.click()
        await self.page.get_by_role("menu").get_by_text(item, exact=True).click()

    async def drop(self, name, content):
        await expect(self.message).to_be_visible()
        carried = await self.page.evaluate_handle(_FILES, [name, list(content)])
        for event in ("dragenter", "drop"):
            await self.page.dispatch_event("main", event, {"dataTransfer": carried})


async def expect_figures(pane, **figures):
    """That a pane's one chart has these bars, and no others."""
    bars = pane.locator(".mark-rect.role-mark path")
    await expect(bars).to_have_count(len(figures))
    for label, value in figures.items():
        described = f'[aria-label*=": {label};"][aria-label$=": {value}"]'
        await expect(bars.and_(pane.locator(described))).to_have_count(1)
