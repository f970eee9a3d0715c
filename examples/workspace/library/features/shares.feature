Feature: Shares

  Scenario Outline: No cent is lost
    When <cents> cents are split among <people> people
    Then the shares are "<shares>"

    Examples:
      | cents | people | shares     |
      | 90    | 3      | 30, 30, 30 |
      | 100   | 3      | 34, 33, 33 |
      | 1     | 2      | 1, 0       |

  Scenario: Somebody has to pay
    When 100 cents are split among 0 people
    Then the bill is refused
