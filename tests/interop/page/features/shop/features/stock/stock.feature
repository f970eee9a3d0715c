Feature: Keeping stock

  Scenario: Counting the tea
    When the warehouse is asked

  Scenario: Counting the scones
    When the warehouse is asked

  Scenario: Ordering more
    Given Bo is signed in
    When the warehouse is asked
