Feature: Boxes

  Scenario: Two apples
    Given an empty box
    When I place 2 x "apple" in it
    Then the box contains 2 items

  Scenario Outline: Mixed fruit
    Given an empty box
    When I place <figs> x "fig" in it
    And I place <plums> x "plum" in it
    Then the box contains <total> items

    Examples:
      | figs | plums | total |
      |    1 |     0 |     1 |
      |    3 |     4 |     7 |
