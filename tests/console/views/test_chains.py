from playwright.async_api import expect

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tests.console.conftest import REFUSED

GATED = """\
name: gated
nodes:
  - {id: start, type: start, inputs: {step: {type: integer}}}
  - id: count
    type: code
    code: "{'n': iteration * input['step'], 'big': 9007199254740993}"
    loop: {interval_ms: 1, max: 3}
  - {id: never, type: code, code: "{}"}
  - {id: ask, type: approval, message: "Go on from {{ nodes.count.n }}?"}
  - {id: done, type: end, message: "Reached {{ nodes.count.n }}."}
edges:
  - {from: start, to: count}
  - {from: start, to: never, when: "input['step'] < 0"}
  - {from: count, to: ask}
  - {from: never, to: done}
  - {from: ask, to: done}
"""
ENDLESS = """\
name: endless
nodes:
  - {id: start, type: start}
  - {id: wait, type: code, code: "{'n': iteration}", loop: {interval_ms: 600000, max: 2}}
  - {id: done, type: end}
edges: [{from: start, to: wait}, {from: wait, to: done}]
"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def expect_states(page, **states):
    for node, status in states.items():
        await expect(page.locator(f"[data-node={node}]")).to_have_attribute("data-status", status)


async def test_a_chain_is_written_run_reloaded_and_approved(visit):
    async with visit("/chains?edit", expected=REFUSED) as page:
        await expect(page.get_by_text("No problems")).to_be_visible()
        text = page.get_by_role("textbox", name="The chain's text")
        await text.fill(GATED + "  - {from: ask, to: count}\n")
        await expect(page.locator(".editor-problems b").first).to_contain_text("Line")
        await expect(page.locator(".chain-edge.backward")).to_have_count(1)
        await text.fill(GATED.replace("type: approval", "type: aproval"))
        await page.get_by_role("button", name="Line 9").click()
        assert (
            await text.evaluate("e => e.value.slice(0, e.selectionStart).split('\\n').length") == 9
        )
        await text.fill(GATED)
        await button(page, "Save").click()

        await page.get_by_label("step").fill("two")
        await button(page, "Run").click()
        await expect(page.locator(".chain-form").get_by_role("alert")).to_contain_text("step")
        await page.get_by_label("step").fill("2")
        await button(page, "Run").click()
        await expect_states(page, count="succeeded", never="skipped", ask="waiting", done="")

        await page.reload()
        await expect(page.get_by_text("Go on from 6?")).to_be_visible()
        await page.locator("[data-node=count]").click()
        await expect(page.locator("[data-step=count] pre")).to_contain_text("9007199254740993")
        await button(page, "Approve").click()
        await expect(page.locator(".chain-reply")).to_have_text("Reached 6.")
        await expect_states(page, ask="succeeded", done="succeeded")
        await expect(page.locator(".past-run").get_by_role("img")).to_have_attribute(
            "aria-label", "Succeeded"
        )


async def test_a_run_is_cancelled_and_keeps_the_revision_that_it_ran(me, visit):
    await me.orchestrator.PutChain(pb.PutChainRequest(text=ENDLESS))
    async with visit("/chains/endless") as page:
        await button(page, "Run").click()
        await expect(page.locator("[data-step=wait]")).to_contain_text('"n": 1')
        await button(page, "Cancel run").click()
        await expect(page.locator(".status-badge")).to_have_text("Cancelled")

        await me.orchestrator.PutChain(pb.PutChainRequest(text=ENDLESS.replace("wait", "poll")))
        await page.goto(page.url.partition("?")[0])
        await expect_states(page, poll="")
        await page.locator(".past-run button").click()
        await expect(page.get_by_text("This run used revision 1")).to_be_visible()
        await expect_states(page, start="succeeded", done="")

        await button(page, "Actions for “endless”").click()
        await page.get_by_role("menuitem", name="Delete").click()
        await button(page, "Delete").click()
        await expect(page.get_by_role("heading", name="Chains", exact=True)).to_be_visible()
    listed = await me.orchestrator.ListChains(pb.ListChainsRequest())
    assert "endless" not in [chain.name for chain in listed.chains]
