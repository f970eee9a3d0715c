Feature: The JSON API
  These steps come from the step library. Paths are those inside the scenario's store.

  Scenario: A new store is empty
    When I GET /products
    Then the status is 200
    And the reply is:
      """json
      []
      """

  @stocked
  Scenario: Products are listed by name
    When I POST /products
      """json
      { "name": "jam", "cents": 400, "stock": 1 }
      """
    And I GET /products
    Then the reply is:
      """json
      [
        { "name": "jam", "cents": 400, "stock": 1 },
        { "name": "tea", "cents": 250, "stock": 10 }
      ]
      """

  @stocked
  Scenario Outline: Ordering <quantity> gets status <status>
    When I POST /orders
      """json
      [{ "product": "tea", "quantity": <quantity> }]
      """
    Then the status is <status>

    Examples:
      | quantity | status |
      | 10       | 200    |
      | 11       | 409    |
      | -1       | 422    |
