"""/image makes pictures, and /analyze asks a vision model about one."""

import json
import re
from collections.abc import AsyncIterator
from dataclasses import asdict
from functools import partial

from tallytree.attachments import IMAGE_SUFFIXES
from tallytree.errors import NotFound
from tallytree_orchestrator.agent.branch import TAIL_NODES, Branch
from tallytree_orchestrator.agent.chat.speaking import speak
from tallytree_orchestrator.attachments.files import File, media_type_of
from tallytree_orchestrator.attachments.store import Attachment, Attachments
from tallytree_orchestrator.commands.interface import Call, Command, Outcome, refusing
from tallytree_runtime.ids import derive_id
from tallytree_runtime.model.client import connect_vision_model
from tallytree_runtime.model.drawing import draw
from tallytree_runtime.model.endpoint import Endpoint, read_image_endpoint
from tallytree_runtime.model.messages import Image, Message

_NAME_CHARACTERS = 40
# A picture's size is not known until it has been paid for. Few are larger than this.
_PICTURE_BYTES = 4 * 2**20


def commands(attachments: Attachments) -> list[Command]:
    return [
        Command("image", partial(_image, attachments)),
        Command("analyze", partial(_analyze, attachments), takes_attachments=True),
    ]


async def _image(attachments: Attachments, call: Call) -> Outcome:
    context, run, phrase = call.context, call.run, call.context.phrase
    endpoint = read_image_endpoint(context.settings)
    if endpoint is None:
        missing = "no_url" if (context.settings.image_model or "").strip() else "no_model"
        return refusing("MODEL_NOT_SET", phrase(f"image.{missing}"))
    if not call.argument:
        return refusing("MISSING_ARGUMENT", phrase("image.no_prompt"))
    step = derive_id(run.run_id, "images")
    await attachments.require_room(run.principal, step, _PICTURE_BYTES)
    context.attempt.narrate(phrase("image.drawing"))

    async def make() -> str:
        files = _as_files(await draw(endpoint, call.argument), call.argument, endpoint)
        added = await attachments.add(run.principal, run.conversation_id, step, files)
        return json.dumps(list(map(asdict, added)))

    # Images cost money, so a run that starts again keeps those that it has made.
    result = await context.attempt.once(step, make, repeatable=True)
    made = [Attachment(**fields) for fields in json.loads(result or "[]")]
    return Outcome(
        phrase.naming("image.made", [image.name for image in made]),
        node_type="image",
        data={"prompt": call.argument, "model": endpoint.model},
        attachments=[image.to_proto() for image in made],
    )


def _as_files(images: list[bytes], prompt: str, endpoint: Endpoint) -> list[File]:
    stem = "-".join(re.findall(r"\w+", prompt.lower()))[:_NAME_CHARACTERS].strip("-") or "image"
    files = []
    for number, content in enumerate(images, 1):
        if not (suffix := IMAGE_SUFFIXES.get(media_type_of(content))):
            raise endpoint.unusable("it is not a PNG, JPEG, GIF or WebP image")
        files.append(File(f"{stem}-{number}{suffix}" if number > 1 else stem + suffix, content))
    return files


async def _analyze(attachments: Attachments, call: Call) -> Outcome:
    context, principal, phrase = call.context, call.run.principal, call.context.phrase
    model = connect_vision_model(context.settings)
    if model is None:
        return refusing("MODEL_NOT_SET", phrase("analyze.no_model"))
    shown = [await attachments.describe(principal, id_) for id_ in call.attachment_ids]
    if other := next((file for file in shown if file.media_type not in IMAGE_SUFFIXES), None):
        return refusing("NOT_AN_IMAGE", phrase("analyze.not_an_image", name=other.name))
    if not (shown := shown or await _last_image(attachments, call)):
        return refusing("NO_ATTACHMENT", phrase("analyze.no_image"))
    context.attempt.narrate(phrase.naming("analyze.looking", [file.name for file in shown]))
    images = [
        Image(f.media_type, await attachments.read(principal, f.attachment_id)) for f in shown
    ]
    question = Message("user", call.argument or phrase("analyze.describe"), images=tuple(images))
    if context.attempt.said:
        context.attempt.take_back_to("")
    try:
        await speak(model, [question], (), context.attempt)
    finally:
        await model.close()
    return Outcome(
        context.attempt.said,
        node_type="analysis",
        data={"image_ids": [file.attachment_id for file in shown]},
    )


async def _last_image(attachments: Attachments, call: Call) -> list[Attachment]:
    async for attachment_id in _attachment_ids_backwards(call):
        try:
            found = await attachments.describe(call.run.principal, attachment_id)
        except NotFound:
            # An imported node's. It may be the image that is meant, so no older one will do.
            break
        if found.media_type in IMAGE_SUFFIXES:
            return [found]
    return []


async def _attachment_ids_backwards(call: Call) -> AsyncIterator[str]:
    leaf = call.context.turn.parent_node_id
    while leaf:
        branch = await Branch.read(
            call.context.peers, graph_id=call.run.conversation_id, leaf_node_id=leaf
        )
        for node in reversed(branch.nodes):
            for attachment_id in reversed(node.strings("attachment_ids")):
                yield attachment_id
        leaf = branch.nodes[0].node_id if len(branch.nodes) >= TAIL_NODES else ""
