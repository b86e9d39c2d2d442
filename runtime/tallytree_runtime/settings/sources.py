"""Data sources and the queries that run on them."""

from pydantic import BaseModel

from tallytree_runtime.settings.fields import Count, Seconds, Words


class SourceSettings(BaseModel):
    data: Words = ()
    allowed_data: Words = ()
    query_timeout_seconds: Seconds = 30
    row_limit: Count = 100_000
    max_upload_megabytes: Count = 200
