help.image: "/image PROMPT: makes a picture"
help.analyze: "/analyze [QUESTION]: asks about the attached image, or the last one"
help.meet: "/meet [LINK]: brings in a Google Meet transcript, attached or fetched"
help.teams: "/teams [LINK]: brings in a Microsoft Teams transcript, attached or fetched"

image.no_model: To make images, set TALLYTREE_IMAGE_MODEL. Set TALLYTREE_IMAGE_URL too, unless the language model's server makes them.
image.no_url: To make images, set TALLYTREE_IMAGE_URL to the address of an OpenAI-compatible images API.
image.no_prompt: "Say what to draw, as in: /image a lighthouse at dawn"
image.drawing: Making the image.
image.made: "Made {items}."

analyze.no_model: To ask about images, set TALLYTREE_MODEL_URL and TALLYTREE_MODEL. If that model can't read images, name one that can in TALLYTREE_VISION_MODEL.
analyze.not_an_image: "Can't analyze {name}: it is not a PNG, JPEG, GIF or WebP image."
analyze.no_image: "There is no image to look at. Attach one, as in: /analyze chart.png what stands out?"
analyze.looking: "Looking at {items}."
analyze.describe: Describe what the image shows, with any text and numbers in it.

meeting.one_file: Attach one meeting at a time.
meeting.not_attached: That file did not come with the message. Attach it and try again.
meeting.no_token: "To fetch from {service}, set {setting} to your access token. Or attach the exported transcript: .vtt, .srt, .sbv, .txt or .docx."
meeting.fetching: "Fetching the transcript from {service}."
meeting.remembering: Keeping what was said.
meeting.slow: Still keeping the meeting's lines. The embedding model may be loading
meeting.brought: "Brought in \"{title}\". Lines: {count}."
meeting.lasted: "It lasted about {minutes} min."
meeting.speakers: "Who spoke, and how many lines: {items}."
meeting.others: "{count} more"
meeting.no_speakers: The transcript does not say who spoke.
meeting.remembered: Type /summarize for a summary, or ask what was said about something, here or in a later conversation.
meeting.memory_down: Memory is not available, so I may not recall this meeting when asked. Bring it in again later. /summarize works now.
meeting.memory_skipped: Memory is off for this message, so the meeting was not added to it. Type /summarize for a summary.
