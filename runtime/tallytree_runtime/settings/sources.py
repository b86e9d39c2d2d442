"""Data sources and the queries that run on them."""

from typing import Annotated

from pydantic import BaseModel, Field, SecretStr

from tallytree_runtime.settings.fields import Count, Seconds, Words

_Key = Annotated[SecretStr, Field(min_length=32)]


class SourceSettings(BaseModel):
    data: Words = ()
    moved_data: Words = ()
    allowed_data: Words = ()
    query_timeout_seconds: Seconds = 30
    row_limit: Count = 100_000
    max_upload_megabytes: Count = 200
    upload_quota_megabytes: Count = 1000
    audit_retention_days: Annotated[float, Field(gt=0, le=1_000_000)] = 90
    source_key: _Key | None = None
    spare_source_key: _Key | None = None
