from barbelic._checker.code.origins import Graph, Origins


def test_a_value_that_feeds_itself_through_many_fields_is_searched_to_its_end():
    fields = [["field", f"name_{number}", 2] for number in range(200)]  # 200**4 paths
    label = ["label", "id", "shop.OrderId", 1, ""]
    steps = [["unknown"], label, ["either", *range(3, 203), 1], *fields]
    found = Origins({"app": Graph(steps)}).of("app", 2)
    assert {each.name for each in found if each.sort == "id"} == {"shop.OrderId"}
