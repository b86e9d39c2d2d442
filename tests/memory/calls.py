"""Short ways to call the memory service."""

from tallytree.memory.v1 import memory_pb2 as pb

DISH = "my favourite dish is carbonara"
REGION = "my region is north"
FISCAL_YEAR = "our fiscal year starts in April"
WHICH_DISH = "what is my favourite dish?"
WHICH_REGION = "which region is mine?"


def turn(text, **fields):
    return pb.Memory(text=text, kind=pb.MEMORY_KIND_TURN, **fields)


async def add(memory, *items, request_id=""):
    memories = [pb.Memory(text=item) if isinstance(item, str) else item for item in items]
    request = pb.AddMemoriesRequest(memories=memories, request_id=request_id)
    return list((await memory.AddMemories(request)).memories)


async def remember(memory, text, **fields):
    return list((await memory.Remember(pb.RememberRequest(text=text, **fields))).memories)


async def matches(memory, query, **fields):
    request = pb.SearchMemoriesRequest(query=query, **fields)
    return list((await memory.SearchMemories(request)).matches)


async def recall(memory, query, **fields):
    return [match.memory.text for match in await matches(memory, query, **fields)]


async def get(memory, memory_id):
    return (await memory.GetMemory(pb.GetMemoryRequest(memory_id=memory_id))).memory


async def pages(memory, **fields):
    found, token = [], ""
    while token or not found:
        page = await memory.ListMemories(pb.ListMemoriesRequest(page_token=token, **fields))
        found.append(list(page.memories))
        token = page.next_page_token
    return found


async def listed(memory, **fields):
    return [held.text for page in await pages(memory, **fields) for held in page]


async def forget(memory, *memory_ids, **fields):
    request = pb.ForgetMemoriesRequest(memory_ids=memory_ids, **fields)
    return (await memory.ForgetMemories(request)).forgotten_count


async def embed(memory, *texts):
    return await memory.Embed(pb.EmbedRequest(texts=texts))
