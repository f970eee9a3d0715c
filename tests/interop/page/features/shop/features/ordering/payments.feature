@payments
Feature: Paying
  | Means   | Fee  |
  | ------- | ---- |
  | Card    | none |
  | Voucher | none |

  > A customer is never charged twice.

  Scenario: A payment goes through although the bank is slow to answer at first
    When the bank is slow to answer
    Then she pays 0 cents

  Scenario: Paying by voucher
    When she pays by voucher

  Scenario: Splitting the bill
    When she splits the bill 3 ways

  Scenario: A refund
    Then she is refunded

  @expect-fail(BUG-7)
  Scenario: Loyal customers pay less
    When she orders 2 x "tea"
    Then she pays 450 cents

  @ignore
  Scenario: Paying by cheque
    When she pays by cheque

  Scenario: A holiday surcharge
    Given it is a holiday
