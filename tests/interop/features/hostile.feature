@</script><b>"tag"
Feature: </script><img src=x onerror="window.pwned=1"> ]]> '&amp;
  A description with <script>window.pwned = 1</script> and ]]> in it.

  [script](javascript:window.pwned=1), [shouted](JAVASCRIPT:window.pwned=1), [data](data:text/html,x), [file](file:///x),
  [relative](other.html), [schemeless](//example.com/), <javascript:window.pwned=1>, `<img src=x onerror="window.pwned=1">`,
  ![picture](https://example.com/p.png), [quote](https://example.com/"onclick="window.pwned=1), **<iframe src=x>**

  @hooked
  Scenario: Markup in <!-- "every" ]]> place
    Given the text </script><script>window.pwned = 1</script>
      | <img src=x onerror="window.pwned=1"> | ]]> |
      | a\|b                                 | 名前 |
    And the text "quoted" and 'quoted' &lt;
      """html
      </script><script>window.pwned = 1</script>
      """
    And a step prints

  @attachments
  Scenario: Attachments
    Given a picture is attached
    And this is attached as "image/svg+xml":
      """
      <svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.pwned=1"><script>top.pwned=1</script></svg>
      """
    And this is attached as "text/html":
      """
      <p>Hello</p><script>top.pwned = 1</script>
      """
    And a link to "javascript:window.pwned=1" is attached
    And a link to "https://example.com/?a=1&b=2" is attached

  Rule: </script> Every status

    @hooked
    Scenario: Fails
      Given a step prints
      Then a step fails
      And a step skips

    Scenario: Passes when it is retried
      Then a step fails the first time

    Scenario: Pending
      Then a step is pending

    Scenario: Skipped
      Then a step skips

    Scenario: Undefined
      Then nothing defines </script> "this" ]]>

    @ignore
    Scenario: Ignored
      Then a step fails

    Scenario Outline: Row <value>
      Given the text <value>

      Examples:
        | value     |
        | </script> |
        | a\nb      |
