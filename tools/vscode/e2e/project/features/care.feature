Feature: Care

  @timeout(4)
  Scenario: In a hurry
    Given an empty box

  @ignore
  Scenario: Some day
    Given an empty box

  Scenario: A long wait
    When the courier is late

  Scenario: A bad ending
    When the warehouse cannot be closed

  @slow
  Scenario: By sea
    Given an empty box
