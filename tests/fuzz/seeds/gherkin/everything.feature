# A comment
@a @b #why
Feature: Everything
  A description.

  Background:
    * an empty box

  @c
  Rule: Arguments
    Scenario Outline: <count> of <itme>
      Gven an empty box
      When I place <count> x "<item>" in it
        | a\|b | <item>\n | 名前 |
        """<item>
        \"\"\" <count>
        """
      But 2 items
        ```
        text
        ```

      @d
      Examples: Some
        | count | item |
        | 1     | fig  |
