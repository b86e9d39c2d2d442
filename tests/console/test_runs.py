from playwright.async_api import expect

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tests.console.driving import Console
from tests.support.browser import visiting
from tests.support.gateway import gateway_before
from tests.support.hosting import free_port
from tests.support.scripted_model import Reply, Stall

CHAT = "tell me a story"
WRITER = """\
name: writer
nodes:
  - {id: start, type: start}
  - {id: write, type: llm, prompt: Count.}
  - {id: ask, type: approval, message: "Counted.\\nKeep it?", arguments: {title: Numbers}}
  - {id: done, type: end}
edges: [{from: start, to: write}, {from: write, to: ask}, {from: ask, to: done}]
"""


async def test_a_reply_streams_outlasts_a_reload_and_can_be_stopped(visit, model):
    model.add(Reply("Once <b>upon</b> a time ", Stall(), "never said"), "A second try.")
    async with visit() as console:
        await console.send(CHAT)
        await expect(console.thread).to_contain_text("Once <b>upon</b> a time")
        await expect(console.thread.get_by_role("status")).to_have_text("Replying")

        await console.page.reload()
        await expect(console.thread).to_contain_text("Once <b>upon</b> a time")
        await console.button("Stop").click()
        await expect(console.thread).to_contain_text("Stopped")
        await model.disconnected()

        await console.button("Ask again").click()
        await expect(console.thread.locator(".messages")).to_contain_text("A second try.")
        await expect(console.turns).to_have_count(2)


async def test_a_dropped_reply_and_chain_are_taken_up_where_they_stopped(browser, site, model):
    model.reset()
    stall, end = Stall(), Stall()
    model.otherwise = Reply("One ", stall, "two ", end, "three.")
    await site.services.caller(None).orchestrator.PutChain(pb.PutChainRequest(text=WRITER))
    port = free_port()

    def gateway():
        return gateway_before(site.services, http_port=port, shutdown_grace_seconds=0)

    async with visiting(browser, "about:blank", **_cut_off(port)) as page:
        console, chain = Console(page), await page.context.new_page()
        written = chain.locator("[data-step=write] pre")
        async with gateway() as first:
            await chain.goto(f"{first.url}/chains/writer")
            await console.button("Run", chain).click()
            await expect(written).to_have_text("One")
            await page.goto(first.url)
            await console.send(CHAT)
            await expect(console.thread).to_contain_text("One")
        await expect(console.thread).to_contain_text("Reconnecting")
        stall.release()

        async with gateway():
            await expect(console.thread.locator(".working .prose")).to_have_text("One two")
            await expect(console.thread).not_to_contain_text("Reconnecting")
            await expect(written).to_have_text("One two")
            end.release()
            await console.replied()
            await expect(console.thread.locator(".messages")).to_contain_text("One two three.")
            approval = Console(chain).approval
            await expect(approval.locator(".asked")).to_have_text("Counted. Keep it?")
            await expect(approval.locator(".arguments")).to_contain_text("Numbers")


def _cut_off(port):
    return {"elsewhere": [f"http://127.0.0.1:{port}/"], "expected": ["net::ERR_", "status of 503"]}


async def test_a_message_that_could_not_be_sent_stays_in_the_composer(visit):
    async with visit(expected=["ERR_INTERNET_DISCONNECTED"]) as console:
        await console.message.fill("number of orders")
        await expect(console.page.locator(".idea").first).to_be_visible()
        await console.page.context.set_offline(True)
        await console.message.press("Enter")
        await expect(console.page.get_by_role("alert")).to_contain_text("Can't reach the server")

        await console.page.context.set_offline(False)
        await console.message.press("Enter")
        await expect(console.said).to_have_text(["number of orders"])
