"""Who the console's user is."""

from fastapi import APIRouter

from tallytree_gateway.dependencies import Configuration

router = APIRouter(tags=["Signing in"])


@router.get("/api/session")
async def get_session(settings: Configuration) -> dict[str, object]:
    return {"sign_in": [], "signed_in": True, "user": settings.user or settings.default_user}
