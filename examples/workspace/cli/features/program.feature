Feature: The program

  Scenario: It prints each share
    Given a file "people.txt" with:
      """
      Ann
      Bob
      Cy
      """
    When I run `split-bill 100 people.txt`
    Then it succeeds
    And stdout is:
      """
      Ann pays 34
      Bob pays 33
      Cy pays 33
      """

  Scenario: The file is missing
    When I run `split-bill 100 people.txt`
    Then it exits with 2
    And stderr contains "cannot read people.txt"

  Scenario: The sum is no number
    When I run `split-bill lots people.txt`
    Then it exits with 2
    And stderr contains "`lots` is not a number of cents"
