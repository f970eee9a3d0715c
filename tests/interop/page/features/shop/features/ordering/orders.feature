@orders
Feature: Ordering tea
  As a customer
  I want to know what an order costs **before** I pay
  So that the receipt holds no surprise

  Prices follow the [price list](https://example.com/prices), and:

  - include tax
  - are shown in `cents`
    - and never rounded

  Background:
    Given the shop sells:
      | product | price |
      | tea     | 2.50  |
      | scone   | 1.05  |
    And Ada is signed in

  Rule: The price is the sum of the items
    Delivery is _always_ free.

    @smoke
    Scenario Outline: Ordering <count> x <product>
      When she orders <count> x "<product>"
      Then she pays <total> cents

      Examples: Small orders
        | count | product | total |
        | 1     | tea     | 250   |
        | 2     | scone   | 210   |
        | 3     | tea     | 700   |

      @bulk
      Examples: Parties
        | count | product | total |
        | 12    | scone   | 1260  |

    Scenario: A confirmation
      When she orders 1 x "tea"
      Then Ada is sent:
        """text
        Thank you. Your tea is on its way.
        """

  Rule: Each order has a receipt

    @smoke
    Scenario: A confirmation
      When she orders 3 x "tea"
      Then her receipt is:
        | product | total | note  |
        | tea     | 7.00  | Loose |
        | scone   | 1.05  | Plain |
