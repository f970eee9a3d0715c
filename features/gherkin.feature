Feature: Gherkin
  Every construct of the language reaches the steps as Cucumber defines it.

  Scenario: Backgrounds run first, the feature's before the rule's
    Given this feature:
      """gherkin
      Feature: Tea
        Background:
          Given a note of kettle

        Rule: Green
          Background:
            And a note of leaves

          Scenario: One cup
            * a note of cup
      """
    Then it passes, and its last scenario sees:
      | kettle |
      | leaves |
      | cup    |

  Scenario: A row fills in the text, the table and the doc string
    Given this feature:
      """gherkin
      Feature: Pets
        Scenario Outline: Feeding
          Given a note of <pet>
            | <pet> | a\|b |
            ```
              <food>
            ```

          Examples:
            | pet   | food |
            | otter | $1   |
      """
    Then it passes, and its last scenario sees:
      | otter      |
      | otter,a\|b |
      | [  $1]     |

  Scenario Outline: Keywords in <language>
    Given this feature:
      """gherkin
      # language: <language>
      <feature>: One
        <scenario>: Two
          <keyword>a note of three
      """
    Then it passes, and its last scenario sees:
      | three |

    Examples: The longest keyword wins, and needs no space after it
      | language | feature        | scenario | keyword        |
      | fr       | Fonctionnalité | Scénario | Étant donné qu' |
      | ja       | 機能           | シナリオ | 前提           |
      | em       | 📚             | 📕       | 😐             |
