MODEL_KEY = "the-language-models-key"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
JPEG = b"\xff\xd8\xff\xe0" + bytes(range(256))
NOTES = b"""WEBVTT

00:00:05.000 --> 00:00:09.000
<v Ann>Shall we move the launch?

00:01:10.000 --> 00:01:14.000
<v Bob>Yes, the launch moves to 14 May.

00:12:05.000 --> 00:12:09.000
<v Ann>I will tell the warehouse.
"""
TRANSCRIPT = b"""[0:00:05] Ann: Shall we move the launch?
[0:01:10] Bob: Yes, the launch moves to 14 May.
[0:12:05] Ann: I will tell the warehouse.
"""
