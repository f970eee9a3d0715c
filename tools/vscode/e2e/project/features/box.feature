Feature: Boxes

  Scenario: Two apples
    Given an empty box
    When I place 2 x "apple" in it
    Then the box contains 2 items

  Rule: A label lists what is inside

    Scenario: A mixed box
      When I place 1 x "apple" in it
      And I place 1 x "pear" in it
      Then the label says:
        """
        apple
        plum
        """

  Rule: Every item counts

    Scenario Outline: Counting
      When I place <count> x "fig" in it
      Then the box contains <total> items

      Examples:
        | count | total |
        | 1     | 1     |
        | 3     | 4     |
