from barbelic._checker.code.origins import Graph, Origins


def test_a_value_that_feeds_itself_through_many_fields_is_searched_to_its_end():
    fields = [["field", f"name_{number}", 1] for number in range(200)]  # 200**4 paths
    steps = [["label", "id shop.OrderId"], ["same", *range(2, 202), 0], *fields]
    origins = Origins({"app": Graph(steps)})
    assert origins.labels("app", 1, "kept", "id", (), any_caller=False) == {"shop.OrderId"}
    assert origins.labels("app", 1, "kept", "shown", (), any_caller=False) == set()
