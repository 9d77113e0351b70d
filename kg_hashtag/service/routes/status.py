"""The service's own state."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from kg_hashtag.methods.table import DEFAULT_METHOD, METHODS
from kg_hashtag.records.service import API, Choices, Health
from kg_hashtag.service.context import Service
from kg_hashtag.text.platforms import PLATFORMS

router = APIRouter(tags=["status"])


@router.get("/health")
def health(service: Service) -> Health:
    """Answers once the service is ready. It needs no token."""
    return service.graph.health()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(service: Service) -> Response:
    """For Prometheus."""
    state, kept = service.graph.health(), service.metrics
    kept.store_revision.set(state.revision)
    kept.graph_revision.set(state.graph_revision or 0)
    return Response(generate_latest(kept.registry), media_type=CONTENT_TYPE_LATEST)


@router.get(f"{API}/choices")
def choices(service: Service) -> Choices:
    """The methods and platforms that a request may name."""
    summaries = {name: entry.summary for name, entry in METHODS.items()}
    return Choices(summaries, DEFAULT_METHOD, list(PLATFORMS), service.access.max_upload_bytes)
