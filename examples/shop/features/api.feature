Feature: The JSON API
  These steps are ready-made. Paths are those inside the scenario's store.

  Scenario: A new store is empty
    When I send GET "/products"
    Then the status is 200
    And the response is:
      """json
      []
      """

  @stocked
  Scenario: Products are listed by name
    When I send POST "/products" with JSON:
      """json
      { "name": "jam", "cents": 400, "stock": 1 }
      """
    And I send GET "/products"
    Then the response is:
      """json
      [
        { "name": "jam", "cents": 400, "stock": 1 },
        { "name": "tea", "cents": 250, "stock": 10 }
      ]
      """

  @stocked
  Scenario Outline: Ordering <quantity> gets status <status>
    When I send POST "/orders" with JSON:
      """json
      [{ "product": "tea", "quantity": <quantity> }]
      """
    Then the status is <status>

    Examples:
      | quantity | status |
      | 10       | 200    |
      | 11       | 409    |
      | -1       | 422    |
