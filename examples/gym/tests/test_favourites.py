from gym.models import Favourite
from sqlalchemy import select


def test_a_favourite_is_listed_until_it_is_removed(api, workout_id):
    assert api.put(f"/favourites/{workout_id}").json() == {"workout_id": workout_id}
    assert [each["id"] for each in api.get("/favourites").json()] == [workout_id]
    api.delete(f"/favourites/{workout_id}")
    assert api.get("/favourites").json() == []


def test_favourites_belong_to_one_member(app, api, user_id, workout_id):
    with app.state.sessions.begin() as db:
        db.add(Favourite(user_id=user_id, workout_id=workout_id))
    other = api.post("/members", json={"name": "Bo"}).json()
    api.delete(f"/favourites/{workout_id}", headers={"Authorization": f"Bearer {other['token']}"})
    with app.state.sessions() as db:
        assert db.scalar(select(Favourite).where(Favourite.user_id == user_id)) is not None
