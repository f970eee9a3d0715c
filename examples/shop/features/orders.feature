Feature: Orders

  Background:
    Given the store sells:
      | Product | Unit Price | In Stock |
      | tea     | $2.50      | 10       |
      | scone   | $1.05      | 2        |

  Scenario: The menu shows the prices
    Then the menu reads:
      """
      scone.......$1.05
      tea.........$2.50
      """

  Scenario: A delivery takes a while
    When 6 x "jam" are sent for, to be sold at $4.00
    Then the store soon has:
      | Product | Unit Price | In Stock |
      | tea     | $2.50      | 10       |
      | scone   | $1.05      | 2        |
      | jam     | $4.00      | 6        |

  Rule: An order is paid for and leaves the stock

    Scenario Outline: Ordering <quantity> x <product>
      When I order <quantity> x "<product>"
      Then I pay <total>

      Examples:
        | quantity | product | total  |
        | 1        | tea     | $2.50  |
        | 10       | tea     | $25.00 |
        | 2        | scone   | $2.10  |

    Scenario: Ordering several products
      When I order:
        | Product | Quantity |
        | tea     | 3        |
        | scone   | 1        |
      Then I pay $8.55
      And the store has:
        | Product | Unit Price | In Stock |
        | tea     | $2.50      | 7        |
        | scone   | $1.05      | 1        |

    Scenario: Gift wrapping costs extra
      When I order:
        | Product | Quantity | Packing      |
        | tea     | 2        | gift wrapped |
        | scone   | 1        |              |
      Then the response is:
        """json
        { "total": "$6.55", "cents": 655 }
        """

  Rule: An order is filled whole or not at all

    Scenario: One product is short
      When I order:
        | Product | Quantity |
        | tea     | 3        |
        | scone   | 3        |
      Then the order is refused with "only 2 x scone left"
      And the store has:
        | Product | Unit Price | In Stock |
        | tea     | $2.50      | 10       |
        | scone   | $1.05      | 2        |

    Scenario: The product is not sold
      When I order 1 x "coffee"
      Then the order is refused with "we do not sell coffee"
