Feature: Debts

  Scenario: A bill is split
    When "Ann, Bob, Cy" share a bill of 100 cents
    Then the debts are
      | person | cents |
      | Ann    | 34    |
      | Bob    | 33    |
      | Cy     | 33    |

  Scenario: Bills add up
    When "Ann, Bob" share a bill of 100 cents
    And "Bob" share a bill of 7 cents
    Then the debts are
      | person | cents |
      | Ann    | 50    |
      | Bob    | 57    |

  Scenario: Debts outlive the service
    When "Ann, Bob" share a bill of 3 cents
    And the service is restarted
    Then the debts are
      | person | cents |
      | Ann    | 2     |
      | Bob    | 1     |

  Scenario: A bill for nobody is refused
    When I send POST "/bills/100"
    Then the status is 400
    And the response contains "somebody has to pay"
    And the debts are
      | person | cents |
