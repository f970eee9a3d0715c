Feature: No false pass
  A run passes only if the scenarios that were written have run, and passed.

  Rule: A step that does not pass fails the run

    Scenario Outline: <case>
      Given this feature:
        """gherkin
        Feature: Doors
          Scenario: Looking
            <step>
        """
      Then it ends as <status>, saying "<message>"

      Examples:
        | case                     | step                  | status    | message              |
        | An error                 | When a fault          | failed    | the fault has struck |
        | No definition            | When nobody comes     | undefined | When nobody comes    |
        | A Then that would set up | Then the door is open | undefined | never answers a Then |

  Rule: A line that was meant to run is never dropped in silence

    Scenario: A misspelt first step
      Given this feature:
        """gherkin
        Feature: Doors
          Scenario: Looking
            Gven the door is open
        """
      Then it ends as failed, saying "did you mean `Given the door is open`?"

    Scenario: A table that nothing reads
      Given this feature:
        """gherkin
        Feature: Doors
          Scenario: Looking
            Given the door is open
              | wide |
        """
      Then it ends as failed, saying "nothing reads this step's table"
