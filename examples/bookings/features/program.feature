Feature: The program

  Scenario: A booking is kept under its id
    When I run `bookings add "Ann Lee" 2`
    Then it succeeds
    And stdout is:
      """
      booked ${id:uuid} for 160 euros
      """
    When I run `bookings list`
    Then stdout is "${id}  Ann Lee, 2 nights"
    And the file "bookings.json" includes:
      """json
      [{ "id": "${id}", "price": 160 }]
      """

  Scenario: Guests are imported from a file
    Given a copy of "tests/fixtures/week"
    When I run `bookings import guests.txt`
    And I run `bookings list`
    Then stdout is:
      """
      ${...}
      ${_:uuid}  Bob, 5 nights
      """

  Scenario: Guests are imported from the input
    When I run `bookings import -` with input:
      """
      Cy 1
      """
    Then stdout contains "for 80 euros"
    And "bookings.json" exists

  Scenario: The file is missing
    When I run `bookings import guests.txt`
    Then it exits with 2
    And stderr contains "cannot read guests.txt"
    And "bookings.json" does not exist

  Scenario Outline: <nights> nights cost <price> euros
    When I run `bookings add Ann <nights>`
    Then stdout contains "for <price> euros"

    @examples(prices.csv)
    Examples:
