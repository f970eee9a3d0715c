Feature: A bad day

  Scenario: The first to fail
    When the warehouse is asked

  Scenario: Never started
    Given Ada is signed in

  Scenario: A lost step
    given Ada is signed in
