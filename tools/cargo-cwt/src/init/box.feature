Feature: Boxes

  Scenario: Two apples
    Given an empty box
    When I place 2 x "apple" in it
    Then the box contains 2 items
