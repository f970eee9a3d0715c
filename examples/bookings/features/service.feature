Feature: The service

  Background:
    Given I start `bookings serve --port ${port}`
    And the base URL is "http://127.0.0.1:${port}"

  Scenario: A booking is confirmed after a while
    When I send POST "/bookings" with JSON:
      """json
      { "guest": "Ann", "nights": 2 }
      """
    Then the status is 201
    And the response is:
      """json
      { "id": "${id:uuid}", "guest": "Ann", "nights": 2, "price": 160, "confirmed": false }
      """
    When I send GET "/bookings/${id}"
    Then the response eventually includes:
      """json
      { "id": "${id}", "confirmed": true }
      """

  Scenario: A stay is too long
    When I send POST "/bookings" with JSON:
      """json
      { "guest": "Ann", "nights": 29 }
      """
    Then the status is 422
    And the response includes:
      """json
      { "error": "a stay has 1 to ${_:int} nights" }
      """

  Scenario: There is no such booking
    When I send GET "/bookings/7"
    Then the status is 404
    And the response header "Content-Type" is "application/json"
