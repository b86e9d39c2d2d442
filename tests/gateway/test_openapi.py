import asyncio
import re

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tallytree_gateway.backends import DESCRIPTORS
from tests.gateway.front_end import SERVICES, ok
from tests.support.gateway import hosted_gateway


def fuzz(url):
    schema = schemathesis.openapi.from_url(f"{url}/openapi.json")
    statuses = set()
    for operation in (found.ok() for found in schema.get_all_operations()):
        modes = [operation.as_strategy(generation_mode=m) for m in schemathesis.GenerationMode]

        @settings(
            max_examples=12,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(modes[0] | modes[1])
        def check(case):
            response = case.call(timeout=120, allow_redirects=False)
            statuses.add(response.status_code)
            case.validate_response(
                response, checks=[not_a_server_error, response_schema_conformance]
            )

        check()
    return statuses


async def test_generated_requests_get_no_500_and_answers_that_fit_the_document(tmp_path, databases):
    async with hosted_gateway(tmp_path, *SERVICES, data=databases[:1]) as site:
        assert await asyncio.to_thread(fuzz, site.url) >= {200, 400, 404, 422}


async def test_every_rpc_is_mirrored(ann):
    for service in SERVICES:
        for method in DESCRIPTORS[service].methods:
            response = await ann.post(f"/api/rpc/{service}/{method.name}")
            assert response.status_code < 500, method.name
            assert "METHOD_NOT_FOUND" not in response.text


async def test_the_reference_has_every_route_and_loads_nothing_from_outside(site):
    document, page = ok(await site.http.get("/openapi.json")), (await site.http.get("/docs")).text
    assert (await site.http.get("/redoc")).text == page
    assert all(f"<code>{path}</code>" in page for path in document["paths"])
    assert "<script" not in page
    for link in set(re.findall(r'(?:href|src)="(?!data:)([^"]*)"', page)):
        if link.startswith("#"):
            assert f'id="{link[1:]}"' in page
        else:
            assert re.match(r"/(?!/)", link)
            assert (await site.http.get(link)).status_code == 200
